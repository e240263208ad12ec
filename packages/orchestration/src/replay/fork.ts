import { BelayError, isRecord, type Message, type Recording, textPart } from "@agent/contracts";
import type { EventOf, Fork, KeptConversation } from "../journal/events.ts";
import { messagesOf } from "../machine/history.ts";
import { type Conversation, expected, findRun, type Run, type SessionState } from "../machine/state.ts";
import { seenBy } from "../machine/tree.ts";
import { disguised } from "./export.ts";
import { changesIn, noSuchStep, type StepAddress } from "./recording.ts";

/** What a fork's first two events hold. */
export type ForkPlan = {
  conversation: KeptConversation;
  queued: Pick<EventOf<"run.queued">, "agent" | "input" | "scope" | "data" | "limits" | "tools" | "fork">;
};

type Moment = { state: SessionState; run: Run };

/** `input` replaces the run's own at step 1. Later, it follows the steps that are kept. */
export function planFork(recording: Recording, address: StepAddress, input: Message[] | undefined): ForkPlan {
  const { start, at, ended } = momentsOf(recording, address);
  const { step } = address;
  const { state, run } = step === 1 ? start : at;
  const { id: runId, agent, data, tools, ownLimits: limits } = run;
  if (run.consolidation)
    throw new BelayError(
      "invalid_input",
      `Run ${runId} distils memories, and cannot be forked. Consolidate again instead.`,
    );
  const board = findRun(state, run.parent?.root ?? runId)?.board;
  const plan = (conversation: Conversation, given: readonly Message[], fork: Partial<Fork>): ForkPlan => ({
    conversation: sendable(kept(conversation, state)),
    queued: sendable({
      ...{ agent, input: [...given], scope: state.scope, data, limits, tools },
      fork: { runId, step, board: board && [...board], ...fork },
    }),
  });
  if (step === 1) return plan(start.conversation, input ?? start.input, { value: input ? undefined : run.value });
  if (!run.flow) {
    const goal: Message = { role: "user", content: [textPart(run.goal), ...(run.attachments ?? [])] };
    return plan(seenBy(state, run), input ?? [], { goal: input ? undefined : goal, hasCalled: run.hasCalled });
  }
  if (input) {
    const message = `The steps of flow "${agent}" were made for its own input. To give it another, fork at step 1.`;
    throw new BelayError("invalid_input", message);
  }
  const hidden = ended?.find(({ fingerprint }) => fingerprint.startsWith(disguised));
  if (hidden) {
    const message = `Step "${hidden.name}" of run ${runId} was redacted when it was exported, so flow "${agent}" cannot go on from it. Fork at or before that step, or export the run with --keep-personal-data.`;
    throw new BelayError("invalid_input", message);
  }
  return plan(run.flow.earlier, run.flow.input, { value: run.value, settled: ended });
}

/** Where the run took in its input, and where it came to the step. A flow's is where the steps before that had ended too. */
function momentsOf(
  recording: Recording,
  address: StepAddress,
): { start: Moment & { conversation: Conversation; input: readonly Message[] }; at: Moment; ended: Fork["settled"] } {
  const id = address.child ?? recording.runId;
  const earlier = new Set<string>();
  let start: ReturnType<typeof momentsOf>["start"] | undefined;
  let at: Moment | undefined;
  let last: number | undefined;
  for (const { before, event, after: state, isOwn } of changesIn(recording)) {
    const [was, run] = isOwn && event.run === id ? [findRun(before, id), findRun(state, id)] : [];
    if (!run) continue;
    last ??= 0;
    if (was?.input && !run.input) {
      const seen = seenBy(state, run);
      const { length } = (event.type === "input.checked" && event.input) || was.input;
      const history = { ...seen.history, length: seen.history.length - length };
      start = {
        state,
        run: was,
        input: was.input,
        conversation: { ...seen, history, opening: seenBy(before, was).opening },
      };
      if (was.fork && address.step < was.fork.step) throw keptStep(id, was.fork);
    }
    if (event.type === "model.started" || event.type === "step.reached") {
      last = event.type === "model.started" ? event.step : run.steps;
      if (last === address.step) at ??= { state, run };
      if (!at && event.type === "step.reached") earlier.add(event.tool);
    }
    const { settled } = run.flow ?? {};
    const hasGrown = settled && settled.length > (was?.flow?.settled.length ?? 0);
    if (!at && hasGrown) for (const { name } of messagesOf(settled).slice(was?.flow?.settled.length)) earlier.add(name);
    if (at?.run.flow && hasGrown && earlier.has(settled.shared[settled.length - 1]?.name ?? "")) at = { state, run };
  }
  if (!at) throw noSuchStep(recording, address, last);
  const ended = messagesOf(at.run.flow?.settled ?? { shared: [], length: 0 })
    .filter(({ name }) => earlier.has(name))
    .map(({ call: _, ...step }) => step);
  return { start: expected(start, "an input"), at, ended };
}

/** No provider takes an image or a file whose bytes an export took out, so words stand in for it. */
function sendable<Value>(value: Value): Value {
  const isEmptied = (part: unknown): part is { mediaType: string } =>
    isRecord(part) && (part.type === "image" || part.type === "file") && part.data === "[redacted]";
  return JSON.parse(JSON.stringify(value), (_, part) =>
    isEmptied(part) ? textPart(`[${part.mediaType}, left out of the recording]`) : part,
  );
}

function keptStep(id: string, { runId, step }: Fork): BelayError {
  return new BelayError(
    "unknown_step",
    `Run ${id} was forked from ${runId} at step ${step}. For an earlier step, fork that one.`,
  );
}

function kept(conversation: Conversation, { untrusted, hasArtifacts }: SessionState): KeptConversation {
  const { history, compacted, writes, opening, hasShownPending, holdsUntrusted } = conversation;
  const known = { compacted, writes: [...writes], opening, hasShownPending, holdsUntrusted, untrusted, hasArtifacts };
  return { history: messagesOf(history), ...known };
}
