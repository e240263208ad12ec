import { BelayError, isRecord, type Message, type Recording, textPart } from "@agent/contracts";
import type { EndedStep, EventOf, Fork, Overrides } from "../core/events.ts";
import { type History, historyOf, itemsOf } from "../core/history.ts";
import { expected, findRun, isFlow } from "../core/lookups.ts";
import { goalMessage } from "../core/runs.ts";
import { mapInSlices } from "../core/slices.ts";
import type { Conversation, Run, SessionState } from "../core/state.ts";
import { boardHolder } from "../features/board/board.ts";
import { seenBy } from "../features/children/child-conversation.ts";
import { type ForkRun, type ForkState, type KeptConversation, keptOf } from "../features/forks/forks.ts";
import { hasCalled } from "../kinds/agent/agent.ts";
import { isConsolidation } from "../kinds/consolidation/consolidation.ts";
import { isFlowRun, type SettledStep } from "../kinds/flow/flow.ts";
import { disguised } from "./export.ts";
import { changesIn, noSuchStep, type StepAddress } from "./recording.ts";

/** What a fork's first two events hold. */
export type ForkPlan = {
  conversation: KeptConversation;
  queued: Pick<EventOf<"run.queued">, "agent" | "input" | "scope" | "user" | "data" | "limits" | "tools" | "fork">;
};

/** What a fork is to do differently from its source. `instructions` are for the agent that took the step. */
export type ForkChanges = { input?: Message[]; model?: string; instructions?: string };

/** A run and its session as they stood at some event. */
type Point = { state: SessionState; run: Run };

/** Where the run took in its `input`, with the `conversation` as it was before that. */
type StartPoint = Point & { conversation: Conversation; input: readonly Message[] };

/**
 * Works out how a fork of the recorded run starts, just before a step. At step 1, `input` replaces the run's own input.
 * At a later step, it is added after the steps that are kept.
 */
export async function planFork(recording: Recording, address: StepAddress, changes: ForkChanges): Promise<ForkPlan> {
  const { input } = changes;
  const { start, at, ended } = await pointsOf(recording, address);
  const { step } = address;
  const { state, run } = step === 1 ? start : at;
  const { id: runId, agent, user, data, tools, ownLimits: limits } = run;
  if (isConsolidation(run)) {
    const message = `Run ${runId} distils memories, and cannot be forked. Consolidate again instead.`;
    throw new BelayError("invalid_input", message);
  }
  const overrides = overridesAt(at, changes);
  const board = boardHolder(state, run).board;
  const plan = async (
    conversation: Conversation,
    given: readonly Message[],
    fork: Partial<Fork>,
  ): Promise<ForkPlan> => ({
    conversation: await sendableConversation(keptOf(conversation, state)),
    queued: sendable({
      ...{ agent, input: [...given], scope: state.scope, user, data, limits, tools },
      fork: { runId, rootRunId: run.parent?.root, step, board: board && [...board], overrides, ...fork },
    }),
  });
  if (step === 1) return plan(start.conversation, input ?? start.input, { value: input ? undefined : run.goal.value });
  if (!isFlowRun(run)) {
    const goal = input ? undefined : goalMessage(run);
    return plan(seenBy(state, run).conversation, input ?? [], { goal, hasCalled: hasCalled(run) });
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
  return plan(run.kind.earlier, run.kind.input, { value: run.goal.value, settled: ended });
}

/** A fork of a fork keeps what that one replaced, so that it differs from its source only as it was asked to. */
function overridesAt({ state, run }: Point, { model, instructions: text }: ForkChanges): Overrides | undefined {
  const { overrides: kept }: ForkState = state;
  if (text === undefined) return model === undefined ? kept : { ...kept, model };
  if (isFlowRun(run)) {
    const message = `"${run.agent}" is a flow, which has no prompt. Fork one of its children, or edit the config.`;
    throw new BelayError("invalid_input", message);
  }
  const others = kept?.instructions?.filter(({ agent }) => agent !== run.agent) ?? [];
  return { model: model ?? kept?.model, instructions: [...others, { agent: run.agent, text }] };
}

/**
 * Finds where the run took in its input (`start`) and where it came to the step (`at`). A flow's steps overlap, so for
 * a flow `at` moves on to where the earlier steps had ended too, and `ended` lists those.
 */
async function pointsOf(
  recording: Recording,
  address: StepAddress,
): Promise<{ start: StartPoint; at: Point; ended?: EndedStep[] }> {
  const id = address.child ?? recording.runId;
  const earlier = new Set<string>();
  let start: StartPoint | undefined;
  let at: Point | undefined;
  let last: number | undefined;
  for await (const { before, event, after: state, isOwn } of changesIn(recording)) {
    const [was, run]: (ForkRun | undefined)[] =
      isOwn && event.run === id ? [findRun(before, id), findRun(state, id)] : [];
    if (!run) continue;
    last ??= 0;
    if (was?.input && !run.input) {
      const seen = seenBy(state, run).conversation;
      const { length } = (event.type === "input.checked" && event.input) || was.input;
      const history = { ...seen.history, length: seen.history.length - length };
      const conversation = { ...seen, history, opening: seenBy(before, was).conversation.opening };
      start = { state, run: was, input: was.input, conversation };
      if (was.fork && address.step < was.fork.step) throw keptStep(id, was.fork);
    }
    if (event.type === "model.started" || event.type === "step.reached") {
      last = event.type === "model.started" ? event.step : run.steps;
      if (last === address.step) at ??= { state, run };
      if (!at && event.type === "step.reached") earlier.add(event.tool);
    }
    const fresh = settledOf(run).shared.slice(settledOf(was).length, settledOf(run).length);
    if (!at) for (const { name } of fresh) earlier.add(name);
    if (isFlow(at?.run) && fresh.slice(-1).some(({ name }) => earlier.has(name))) at = { state, run };
  }
  if (!at) throw noSuchStep(recording, address, last);
  const ended = itemsOf(settledOf(at.run))
    .filter(({ name }) => earlier.has(name))
    .map(({ call: _, ...step }) => step);
  return { start: expected(start, "an input"), at, ended };
}

function settledOf(run: Run | undefined): History<SettledStep> {
  return run && isFlowRun(run) ? run.kind.settled : historyOf([]);
}

/**
 * Replaces each image or file whose bytes an export has removed by a line of text, since no provider would accept it.
 */
function sendable<Value>(value: Value): Value {
  const isEmptied = (part: unknown): part is { mediaType: string } =>
    isRecord(part) && (part.type === "image" || part.type === "file") && part.data === "[redacted]";
  return JSON.parse(JSON.stringify(value), (_, part) =>
    isEmptied(part) ? textPart(`[${part.mediaType}, left out of the recording]`) : part,
  );
}

async function sendableConversation({ history, ...rest }: KeptConversation): Promise<KeptConversation> {
  return { history: await mapInSlices(history, sendable), ...sendable(rest) };
}

function keptStep(id: string, { runId, step }: Fork): BelayError {
  const message = `Run ${id} was forked from ${runId} at step ${step}. For an earlier step, fork that one.`;
  return new BelayError("unknown_step", message);
}
