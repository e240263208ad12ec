import { clip, type Ending, type Message, outputText, textOf, textPart } from "@agent/contracts";
import type { EventOf } from "../journal/events.ts";
import { callOf, doubtAbout } from "./apply-calls.ts";
import { checkedAgain, doubtOf } from "./apply-doubts.ts";
import { inheritance } from "./forks.ts";
import { appended, historyOf, messagesOf } from "./history.ts";
import type { Phase } from "./phases.ts";
import {
  type Call,
  type Doubt,
  expected,
  findRun,
  isUnfinished,
  type Run,
  type SessionState,
  type Settled,
  withRun,
} from "./state.ts";
import { withRetries } from "./steps.ts";
import { conversationIn } from "./tree.ts";
import { closeStep, deliverNotices, takeTurn } from "./turns.ts";
import { goalNote, statesGoal } from "./wording.ts";

export function queued(state: SessionState, event: EventOf<"run.queued">): SessionState {
  return { ...state, scope: state.scope ?? event.scope, runs: [...state.runs, newRun(state, event)] };
}

export function newRun(state: SessionState, event: Omit<EventOf<"run.queued">, "type">): Run {
  const { run: id, agent, traceId, inputHash, data, tools, input, at, fork } = event;
  return {
    id,
    agent,
    traceId,
    inputHash,
    ...goalOf(fork?.goal ? [fork.goal] : input),
    ...(fork && { fork, value: fork.value }),
    queued: { seq: state.seq + 1, at },
    data,
    tools,
    input,
    phase: "initializing",
    ending: undefined,
    terms: undefined,
    ownLimits: event.limits,
    usage: { modelCalls: 0, toolCalls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 },
    spent: { tokens: 0, costUsd: 0 },
    steps: 0,
    hasCalled: false,
    corrections: { count: 0 },
    recoveries: 0,
    activeMs: 0,
    clockedAt: at,
    choice: 0,
    model: { started: 0, failed: 0, running: false },
    calls: [],
    sealed: false,
    consolidation: event.consolidates ? { read: 0, stored: [] } : undefined,
  };
}

function goalOf(input: readonly Message[]): Pick<Run, "goal" | "attachments"> {
  const request = input.findLast((message) => message.role === "user")?.content ?? [];
  const attachments = request.filter((part) => part.type !== "text");
  return { goal: textOf(request), attachments: attachments.length > 0 ? attachments : undefined };
}

export function activated(
  state: SessionState,
  run: Run,
  event: EventOf<"run.started" | "run.continued">,
): SessionState {
  const next = withRun(run.parent ? state : takeTurn(state, run.id), run, {
    terms: event.terms,
    route: event.terms.route,
    // The first choice may have recovered by now, and today's list may be another.
    choice: 0,
    model: run.choice === 0 ? run.model : { started: run.model.started, failed: 0, running: false },
    clockedAt: event.at,
    // Today's code may have another schema or effect, so what has not run is prepared again.
    calls: run.calls.map(
      (call): Call => (call.status === "ready" && !run.flow ? { ...call, status: "new", carriedOver: true } : call),
    ),
  });
  if (run.input)
    return run.held || (event.terms.checksInput && run.input.length > 0)
      ? next
      : admitted(next, { ...run, terms: event.terms });
  if (run.flow) return next;
  if (event.terms.isFlow && run.handsTo !== undefined) {
    const input: Message[] = [{ role: "user", content: [textPart(run.goal), ...(run.attachments ?? [])] }];
    return withRun(next, run, flowOn(next, input));
  }
  // With no call to be told the result of, the model would have nothing to answer.
  const wasInterrupted = run.held && state.speaker !== run.id;
  if (wasInterrupted) return { ...next, history: appended(next.history, [goalNote(run)]) };
  return run.sealed ? withGoalInView(next, run) : next;
}

/** The run's input enters the conversation. */
export function admitted(state: SessionState, run: Run, replacement?: readonly Message[]): SessionState {
  const input = replacement ?? expected(run.input, "an input");
  const stated = goalOf(run.fork?.goal ? [run.fork.goal] : input);
  const informed = deliverNotices(state);
  const start: Partial<Run> = run.terms?.isFlow ? flowOn(informed, input) : { phase: "thinking" };
  const value = replacement ? undefined : run.value;
  const change = { input: undefined, held: undefined, value, ...stated, ...start, ...inheritance(run, start.flow) };
  const next = withRun(informed, run, change);
  const opening = state.opening ?? (clip(stated.goal, 1_000) || undefined);
  return { ...next, opening, history: appended(next.history, input) };
}

function flowOn(state: SessionState, input: readonly Message[]): Partial<Run> {
  const flow = { input, earlier: conversationIn(state), settled: historyOf<Settled>([]) };
  return { phase: "awaiting_tools", flow, steps: 0, handsTo: undefined };
}

/** The first agent's limits still hold, so that a handoff is no way round them. */
export function handed(before: SessionState, run: Run, { agent }: EventOf<"run.handed">): SessionState {
  const ownLimits = { ...run.terms?.limits, ...run.ownLimits };
  const change = { agent, ownLimits, terms: undefined, route: undefined, hasCalled: false };
  return withRun(closeStep(before, run), run, change);
}

/** Newer runs may have compacted it away. */
function withGoalInView(state: SessionState, run: Run): SessionState {
  const isInView = messagesOf(state.history).some((message) => statesGoal(message, run));
  return isInView || state.compacted.count === 0
    ? state
    : { ...state, history: appended(state.history, [goalNote(run)]) };
}

export function resumed(state: SessionState, run: Run, event: EventOf<"run.resumed">): SessionState {
  const ownLimits = { ...run.ownLimits, ...event.limits };
  let next = withRun(state, run, run.phase === "failed" ? { ownLimits, ...revived(run) } : { ownLimits });
  if (run.phase === "failed" && run.flow) next = withRetries(next, expected(findRun(next, run.id), "a run"));
  for (const id of event.reconcile ?? []) {
    next = checkedAgain(next, expected(findRun(next, run.id), "a run"), doubtOf(next, callOf(run, id)), event.at);
  }
  return next;
}

function revived(run: Run): Partial<Run> {
  return {
    recoveries: 0,
    suspended: undefined,
    // The model may be what failed.
    route: undefined,
    overflow: undefined,
    phase: phaseBeforeFailure(run),
    ending: undefined,
    corrections: { count: 0 },
    model: { started: run.model.started, failed: 0, running: false },
    calls: run.calls.map((call) => ({ ...call, attempts: { started: call.attempts.started, failed: 0 } })),
  };
}

function phaseBeforeFailure(run: Run): Phase {
  if (run.input) return "initializing";
  if (run.flow) return "awaiting_tools";
  if (run.calls.length === 0) return run.handsTo === undefined ? "thinking" : "tools_done";
  return run.calls.some(isUnfinished) ? "awaiting_tools" : "tools_done";
}

/** What was running is due again, except a write, which is now in doubt. */
export function recovered(state: SessionState, run: Run, event: EventOf<"run.recovered">): SessionState {
  const isLostWrite = (call: Call): boolean => call.status === "running" && call.prepared?.effect === "write";
  const calls = run.calls.map((call): Call => {
    if (call.status !== "running") return call;
    return { ...call, status: isLostWrite(call) ? "unknown" : "ready" };
  });
  const doubts = run.calls.filter(isLostWrite).map(
    (call): Doubt => ({
      ...doubtAbout(run, call, event.at),
      reason: "crash",
      next: { step: "reconcile", at: event.at },
    }),
  );
  // What was reserved for a lost call stays spent.
  const model = { ...run.model, running: false, reserved: undefined, summarizing: undefined };
  const next = withRun(state, run, {
    terms: undefined,
    clockedAt: event.at,
    recoveries: run.recoveries + 1,
    model,
    calls,
  });
  return { ...next, doubts: [...state.doubts, ...doubts] };
}

export function paused(state: SessionState, run: Run): SessionState {
  const next = withRun(state, run, { phase: "awaiting_answer", terms: undefined });
  return run.parent ? next : { ...next, active: undefined };
}

/** Nobody is asked any longer for an approval or a reply. If the run is resumed, they are asked anew. */
export function stopping(state: SessionState, run: Run, event: EventOf<"run.stopping">): SessionState {
  const { ending, suspended, retry } = event;
  const calls = run.calls.map((call): Call => (call.status === "waiting" ? { ...call, status: "new" } : call));
  // What was denied is dropped, so that resuming tries that step afresh.
  const { held } = run;
  const kept =
    held?.status === "denied" ? undefined : held?.status === "asked" ? { ...held, status: "new" as const } : held;
  return withRun(state, run, {
    phase: "finalizing",
    ending,
    calls,
    held: kept,
    suspended,
    flow: run.flow && { ...run.flow, retry },
  });
}

export function finished(state: SessionState, run: Run, { ending }: EventOf<"run.finished">): SessionState {
  // A failed run keeps its open calls, in case it is resumed.
  const closed = ending.status === "failed" ? state : withFlowOutput(closeStep(state, run), run, ending);
  const consolidated = run.consolidation && ending.status === "done" ? state.history.length : state.consolidated;
  const next = withRun({ ...closed, consolidated }, run, { phase: ending.status, ending, terms: undefined });
  return state.active === run.id ? { ...next, active: undefined } : next;
}

/** Of all that a flow does, only its input and its output join the conversation. */
function withFlowOutput(state: SessionState, run: Run, ending: Ending): SessionState {
  const text = run.flow && ending.status === "done" ? outputText(ending.output) : "";
  if (text.trim() === "") return state;
  return { ...state, history: appended(state.history, [{ role: "assistant", content: [textPart(text)] }]) };
}
