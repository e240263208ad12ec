import {
  clip,
  type ExecutionResult,
  type Json,
  type Memory,
  type MemoryTask,
  parseJson,
  textOf,
} from "@agent/contracts";
import { type Command, failing, type MemoryWork, record, stopping } from "../../core/command.ts";
import type { CoreEvents, NewEvent } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { expected, type Run, type SessionState, withConversation, withRun } from "../../core/state.ts";
import type { TaskPlace } from "../../core/tasks.ts";
import type { CompactionEvents } from "../../features/compaction/compaction.ts";
import { withoutCorrections } from "../../features/corrections/corrections.ts";
import { memoryTask, memoryText, type RecallEvents } from "../../features/recall/recall.ts";
import { undistilled, undistilledTranscript } from "./pass.ts";
import {
  type ConsolidationEvents,
  type ConsolidationKind,
  type ConsolidationRun,
  type DistilledConversation,
  distilledIn,
  isConsolidation,
} from "./state.ts";

// A consolidation distils a conversation into long-term memories, and adds nothing to it. It reads the transcript in
// passes, each as long as fits in a request: look up related memories, ask the model, save what it found.

export const consolidationKind: Feature<ConsolidationEvents, RecallEvents & CompactionEvents> = {
  events: {
    "memory.saved": {
      required: ["memories"],
      apply(state, run, { memories }) {
        const { readsTo, stored } = expected(isConsolidation(run) ? run.kind : undefined, "a consolidation");
        return nextPass(withoutCorrections(state, run), run, expected(readsTo, "a pass"), [...stored, ...memories]);
      },
    },
  },
  on: {
    "run.queued": (state, run, { consolidates }) => (consolidates ? nextPass(state, run, 0, []) : state),
    "memory.recalled": (state, run, { text }) => withPass(state, run, { known: text }),
    "model.started": (state, run, { readsTo }) => withPass(state, run, { readsTo }),
    "model.replied": (state, run, { problem, value = null }) =>
      problem ? state : withPass(state, run, { facts: value }),
    "run.finished": (state, run, { ending }) =>
      isConsolidation(run) && ending.status === "done"
        ? withDistilled(state, state.conversation.history.length)
        : state,
    // Messages that were dropped before they could be distilled are now only in the note, so all is read again.
    "context.compacted"(state, _run, { from, pinned }) {
      const distilled = distilledIn(state.conversation);
      return withDistilled(state, distilled >= from ? distilled - from + pinned.length + 1 : 0);
    },
  },
};

/** What is due for a consolidation, unless that is its model call. */
export function beforePass({ conversation }: SessionState, run: ConsolidationRun): Command | undefined {
  if (distilledIn(conversation) >= conversation.history.length)
    return record(stopping(run, { status: "done", output: [] }));
  if (run.kind.known === undefined) return { kind: "recall", run };
  return run.kind.facts === undefined ? undefined : { kind: "save", run };
}

export function consolidationTask(work: MemoryWork, { kind }: ConsolidationRun, place: TaskPlace): MemoryTask {
  if (work.kind === "save") return memoryTask(work, place, "save", kind.facts ?? null);
  const said = undistilled(place.state).flatMap(({ role, content }) =>
    role === "user" ? clip(textOf(content), 500) : [],
  );
  return memoryTask(work, place, "related", { text: said.join("\n") });
}

/** A consolidation cannot do without its memory, so a failure there fails the run, which can be resumed. */
export function afterConsolidationTask(
  state: SessionState,
  run: ConsolidationRun,
  task: MemoryTask,
  result: ExecutionResult,
): NewEvent<CoreEvents & RecallEvents & ConsolidationEvents>[] {
  if (result.status !== "success") return failing(run, { code: "memory_failed", message: result.error.message });
  const text = memoryText(result.output);
  if (task.action !== "save") return [{ type: "memory.recalled", run: run.id, text }];
  const { readsTo = 0, stored } = run.kind;
  const memories = (parseJson(text) ?? []) as Json[];
  if (readsTo < undistilledTranscript(state).length) return [{ type: "memory.saved", run: run.id, memories }];
  // A model may give a fact twice, and it is then one memory.
  const output = [...new Map([...stored, ...memories].map((one) => [(one as Memory).id, one])).values()];
  return [stopping(run, { status: "done", output })];
}

function nextPass(state: SessionState, run: Run, read: number, stored: readonly Json[]): SessionState {
  const kind: ConsolidationRun["kind"] = { type: "consolidation", read, stored };
  return withRun(state, run, { kind });
}

function withPass(state: SessionState, run: Run, change: Partial<ConsolidationKind>): SessionState {
  return isConsolidation(run) ? withRun(state, run, { kind: { ...run.kind, ...change } }) : state;
}

function withDistilled(state: SessionState, distilled: number): SessionState {
  return withConversation<DistilledConversation>(state, { distilled });
}
