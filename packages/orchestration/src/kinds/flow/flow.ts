import { type Message, outputText, textOf, textPart } from "@agent/contracts";
import type { FlowPort } from "../../core/agent-plan.ts";
import { withMessages } from "../../core/conversation.ts";
import type { EndedStep } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { appended, type History, historyOf, itemsOf } from "../../core/history.ts";
import { callOf, expected, preparedOf, runOf } from "../../core/lookups.ts";
import { mapItems, plusItem } from "../../core/paged.ts";
import { goalOf } from "../../core/runs.ts";
import { type Call, type Conversation, callsById, type Run, type SessionState, withRun } from "../../core/state.ts";
import type { ChildRun } from "../../features/children/child-conversation.ts";
import { type ChildEvents, type DelegatedCall, delegationOf } from "../../features/children/children.ts";

// In a flow, a function makes the calls and no model. Its steps are the run's calls, so they get approvals, retries and
// the care of unknown outcomes in the same way as a model's.

export type FlowKind = Readonly<{
  type: "flow";
  input: readonly Message[];
  /** The conversation as it was before the input. */
  earlier: Conversation;
  /** The steps in the order in which they ended, which is the order in which the flow's function is told of them. */
  settled: History<SettledStep>;
  /** The names of the failed steps that resuming tries again. */
  retry?: readonly string[];
}>;

/** A step that failed keeps its call, so that it can be tried again. */
export type SettledStep = Readonly<EndedStep & { call?: DelegatedCall }>;

export type FlowRun = Run & { kind: FlowKind };

export const flowKind: Feature<object, ChildEvents> = {
  on: {
    "child.queued": withForwardedInput,
    "run.stopping": (state, run, { retry }) =>
      isFlowRun(run) ? withRun(state, run, { kind: { ...run.kind, retry } }) : state,
    "run.resumed": (state, run, _event, before) =>
      isFlowRun(run) && before.run.phase === "failed" ? withRetries(state, run) : state,
    // Of all that a flow does, only its input and its output join the conversation.
    "run.finished"(state, run, { ending }) {
      const text = isFlowRun(run) && ending.status === "done" ? outputText(ending.output) : "";
      return text.trim() === "" ? state : withMessages(state, [{ role: "assistant", content: [textPart(text)] }]);
    },
  },

  /** A step that has ended leaves the run's calls, so that no event costs more for the steps before it. */
  onResult(state, run, call, result) {
    if (!isFlowRun(run)) return state;
    const { fingerprint } = preparedOf(call);
    const step = {
      name: call.tool,
      fingerprint,
      result,
      activeMs: run.elapsed.ms,
      call: result.isError ? call : undefined,
    };
    const kind = { ...run.kind, settled: appended(run.kind.settled, [step]) };
    return withRun(state, run, { calls: callsById.remove(run.calls, call.id), kind });
  },
};

export function isFlowRun(run: Run): run is FlowRun {
  return run.kind.type === "flow";
}

/** Whether the run is a flow with so many steps that loading it, or calling its function again, is worth avoiding. */
export function isLongFlow(run: Run): boolean {
  return isFlowRun(run) && run.steps >= 64;
}

export function flowOf(run: Run): FlowKind {
  return expected(isFlowRun(run) ? run.kind : undefined, "a flow");
}

/** What the flow's function is given as its input and data. They are copies, since the function may change them. */
export function flowArguments({ id, goal, user, data }: Run): Pick<FlowPort, "runId" | "input" | "user" | "data"> {
  return { runId: id, ...structuredClone({ input: goal.value === undefined ? goal.text : goal.value, user, data }) };
}

/**
 * Makes the run a flow. Call it before the input enters the conversation. A fork starts with steps that have `settled`.
 */
export function asFlow(
  state: SessionState,
  run: Run,
  input: readonly Message[],
  settled: EndedStep[] = [],
): SessionState {
  const kind: FlowKind = { type: "flow", input, earlier: state.conversation, settled: historyOf([...settled]) };
  return withRun(state, run, { kind, phase: "awaiting_tools", steps: 0 });
}

/** A step can `forward` the flow's own input and conversation to its child, with the step's task as a note. */
function withForwardedInput(state: SessionState, child: ChildRun, event: ChildEvents["child.queued"]): SessionState {
  const parent = runOf(state, event.parent);
  if (!delegationOf(callOf(parent, event.call)).forward) return state;
  const flow = flowOf(parent);
  const input = withNote(flow.input, event.input);
  return withRun(state, child, { input, goal: goalOf(input, parent.goal.value), conversation: flow.earlier });
}

/** The note joins the user's last message, so that the two stay one goal. */
function withNote(input: readonly Message[], [note]: readonly Message[]): Message[] {
  const last = input.at(-1);
  if (!note) return [...input];
  if (last?.role !== "user") return [...input, note];
  const text = textPart(`${textOf(last.content)}\n\n${textOf(note.content)}`);
  const media = last.content.filter(({ type }) => type !== "text");
  return [...input.slice(0, -1), { role: "user", content: [text, ...media] }];
}

/**
 * Opens again the steps whose failure ended the flow. A step's child goes on from where it stopped, and is not run
 * anew.
 */
function withRetries(state: SessionState, run: FlowRun): SessionState {
  const { retry = [], ...flow } = run.kind;
  const all = itemsOf(flow.settled);
  const names = new Set(retry);
  const again = all.flatMap(({ name, call }) => (call && names.has(name) ? [call] : []));
  const calls = again.map(
    ({ id, tool, prepared, arguments: text, idempotencyKey, attempts, child }): DelegatedCall => ({
      ...{ id, tool, prepared, arguments: text, idempotencyKey, child },
      status: child === undefined ? "ready" : "delegated",
      attempts: { started: attempts.started, failed: 0 },
    }),
  );
  const settled = historyOf(all.filter(({ name, call }) => !call || !names.has(name)));
  const next = withRun(state, run, { calls: calls.reduce(plusItem<Call>, run.calls), kind: { ...flow, settled } });
  const retried = new Set(again.map(({ child }) => child));
  const reopened = (one: Run): ChildRun =>
    retried.has(one.id) ? { ...one, suspended: true, isReported: undefined } : one;
  return { ...next, children: mapItems(next.children, reopened) };
}
