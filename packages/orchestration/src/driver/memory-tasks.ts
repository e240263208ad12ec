import { clip, type Json, type Memory, parseJson, type ToolTask, textOf } from "@agent/contracts";
import { undistilled, undistilledTranscript, unseenMemories } from "../context/side-requests.ts";
import type { NewEvent } from "../journal/events.ts";
import type { Manifest } from "../journal/manifest.ts";
import { isGoingOn } from "../machine/apply-doubts.ts";
import type { MemoryWork } from "../machine/command.ts";
import { expected, type Run, type SessionState } from "../machine/state.ts";
import { type Finished, stop } from "./finished.ts";
import { baseOf, taskIdOf } from "./tasks.ts";

/** The first use may download an embedding model. */
const timeoutMs = 300_000;

/** A call to one of the memory's own tools, which no model is offered. Each is safe to repeat. */
export function memoryTaskFor(
  work: MemoryWork,
  state: SessionState,
  session: string,
  { agent, terms }: Manifest,
): ToolTask {
  const { goal, consolidation, traceId } = work.run;
  const said = (): string =>
    undistilled(state)
      .flatMap(({ role, content }) => (role === "user" ? clip(textOf(content), 500) : []))
      .join("\n");
  const [tool, input]: [string, Json] =
    work.kind === "save"
      ? ["save", consolidation?.facts ?? null]
      : consolidation
        ? ["related", { text: said() }]
        : ["search", { query: clip(goal, 2_000), limit: agent.memory?.recall ?? 0 }];
  return {
    kind: "tool",
    action: "execute",
    purpose: "memory",
    timeoutMs,
    input: {
      callId: taskIdOf(work),
      tool,
      arguments: JSON.stringify(input),
      idempotencyKey: `${traceId}-${tool}`,
      scope: state.scope,
    },
    ...baseOf(work, state, session, terms.retry),
  };
}

/** A run can do without its memories. A consolidation cannot, and fails so that it can be resumed. */
export function afterMemory(state: SessionState, run: Run, task: ToolTask, { result }: Finished): NewEvent[] {
  if (!isGoingOn(run)) return [];
  if (result.status !== "success") {
    const { error } = result;
    if (run.consolidation) return stop(run, { code: "memory_failed", message: error.message });
    return [{ type: "memory.recalled", run: run.id, text: "", error }];
  }
  const text = result.output.type === "result" ? textOf(result.output.content) : "";
  if (task.input.tool === "save") {
    const { readsTo = 0, stored } = expected(run.consolidation, "a consolidation");
    const memories = (parseJson(text) ?? []) as Json[];
    if (readsTo < undistilledTranscript(state).length) return [{ type: "memory.saved", run: run.id, memories }];
    // A model may give a fact twice, and it is then one memory.
    const output = [...new Map([...stored, ...memories].map((one) => [(one as Memory).id, one])).values()];
    return [{ type: "run.stopping", run: run.id, ending: { status: "done", output } }];
  }
  return [{ type: "memory.recalled", run: run.id, text: run.consolidation ? text : unseenMemories(state, text) }];
}
