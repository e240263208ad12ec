import { outputText, textOf, textPart } from "@agent/contracts";
import type { CallResult, DoubtReason, EventOf } from "../journal/events.ts";
import { type Call, type Doubt, expected, findCall, findRun, type Run, type SessionState, withRun } from "./state.ts";
import { happenedText, notHappenedResult, noticeOf } from "./wording.ts";

export function prepared(state: SessionState, run: Run, event: EventOf<"tool.prepared">): SessionState {
  return withCall(state, run, event.call, { status: "ready", prepared: event.prepared });
}

export function started(state: SessionState, run: Run, event: EventOf<"tool.started">): SessionState {
  const { attempts } = expected(findCall(run, event.call), "a call");
  const counted = withRun(state, run, { usage: { ...run.usage, toolCalls: run.usage.toolCalls + 1 } });
  return withCall(counted, run, event.call, {
    status: "running",
    attempts: { started: event.attempt, failed: attempts.failed },
  });
}

export function failed(state: SessionState, run: Run, event: EventOf<"tool.failed">): SessionState {
  const { attempts, status } = expected(findCall(run, event.call), "a call");
  return withCall(state, run, event.call, {
    status: status === "running" ? "ready" : status,
    attempts: { started: attempts.started, failed: attempts.failed + 1, retryAt: event.retryAt },
  });
}

export function finished(state: SessionState, run: Run, event: EventOf<"tool.finished">): SessionState {
  const { result, mark } = event;
  const next = withCall(state, run, event.call, { status: "finished", result, invalid: mark === "invalid" });
  if (mark !== "uncertain") return next;
  return { ...next, doubts: [...state.doubts, doubtAbout(run, expected(findCall(run, event.call), "a call"))] };
}

export function doubted(state: SessionState, run: Run, event: EventOf<"tool.doubted">): SessionState {
  const own = doubtAbout(run, expected(findCall(run, event.call), "a call"), event.reason);
  // A repeated call stands in for the earlier one, and keeps its key.
  const earlier =
    event.reason === "repeated" ? state.doubts.find((doubt) => doubt.identity === own.identity) : undefined;
  const { idempotencyKey } = earlier ?? own;
  return {
    ...withCall(state, run, event.call, { status: "unknown", idempotencyKey }),
    doubts: [...state.doubts.filter((doubt) => doubt !== earlier), { ...own, idempotencyKey }],
  };
}

export function interrupted(state: SessionState, { call, interrupt }: EventOf<"interrupt.opened">): SessionState {
  return { ...state, doubts: state.doubts.map((doubt) => (doubt.call === call ? { ...doubt, interrupt } : doubt)) };
}

export function answered(state: SessionState, event: EventOf<"interrupt.answered">): SessionState {
  const { answer } = event;
  const doubt = expected(
    state.doubts.find(({ interrupt }) => interrupt?.id === event.interrupt),
    "an interrupt",
  );
  const next = withoutDoubt(state, doubt.call);
  const run = findRun(state, doubt.run);
  const isOpen = run && findCall(run, doubt.call);
  if (answer.type === "not-happened") {
    return isOpen ? withCall(next, run, doubt.call, { status: "ready" }) : withNotice(next, doubt, notHappenedResult);
  }
  const text = answer.output === undefined ? happenedText : outputText(answer.output);
  const result = { content: [textPart(text)], isError: false };
  return isOpen ? withCall(next, run, doubt.call, { status: "finished", result }) : withNotice(next, doubt, result);
}

/** Settles the call if it is still waiting on that attempt. Otherwise the model is simply told. */
export function late(state: SessionState, event: EventOf<"tool.late">): SessionState {
  const run = findRun(state, event.run);
  const call = findCall(run, event.call);
  // A later attempt's doubt is not answered by an earlier attempt's result.
  const isLatest = !call || call.attempts.started === event.attempt;
  const next = isLatest ? withoutDoubt(state, event.call) : state;
  if (!run || !call || !isLatest || !isUnfinished(call)) {
    const identity = call?.prepared?.identity ?? state.doubts.find((doubt) => doubt.call === event.call)?.identity;
    return withNotice(next, { call: event.call, tool: event.tool, identity }, event.result);
  }
  return withCall(next, run, call.id, { status: "finished", result: event.result });
}

export function isUnfinished(call: Call): boolean {
  return call.status !== "finished";
}

export function doubtAbout(run: Run, call: Call, reason?: DoubtReason): Doubt {
  const { input, identity } = expected(call.prepared, "a prepared call");
  return { call: call.id, run: run.id, tool: call.tool, input, identity, idempotencyKey: call.idempotencyKey, reason };
}

/** Changes one call, and moves the run on if that was what it was waiting for. */
function withCall(state: SessionState, run: Run, id: string, change: Partial<Call>): SessionState {
  const target = expected(findCall(run, id), "a call");
  const calls = run.calls.map((call) => (call === target ? { ...call, ...change } : call));
  if (run.phase !== "awaiting_tools" && run.phase !== "awaiting_answer") return withRun(state, run, { calls });
  if (calls.some(isUnfinished)) return withRun(state, run, { calls, phase: "awaiting_tools" });

  const wrong = calls.find((call) => call.invalid)?.result;
  const corrections = wrong ? { count: run.corrections.count + 1, last: textOf(wrong.content) } : { count: 0 };
  return withRun(state, run, { calls, corrections, phase: "tools_done" });
}

function withoutDoubt(state: SessionState, call: string): SessionState {
  return { ...state, doubts: state.doubts.filter((doubt) => doubt.call !== call) };
}

function withNotice(
  state: SessionState,
  about: { call: string; tool: string; identity?: string },
  result: CallResult,
): SessionState {
  const message = noticeOf({ id: about.call, tool: about.tool }, result);
  return { ...state, notices: [...state.notices, { message, identity: about.identity }] };
}
