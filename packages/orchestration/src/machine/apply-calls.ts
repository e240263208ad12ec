import { endOfTime, type PreparedCall, textOf } from "@agent/contracts";
import { withInnerRead } from "../features/corrections/known-results.ts";
import { streakAnswered } from "../features/loops/loops.ts";
import type { CallResult, EventOf } from "../journal/events.ts";
import { withDeed } from "./rounds.ts";
import {
  type Call,
  type Doubt,
  expected,
  findCall,
  findDoubt,
  findRun,
  isSameCall,
  isUnfinished,
  type Run,
  type SessionState,
  withRun,
} from "./state.ts";
import { withStep } from "./steps.ts";
import { descendantsOf } from "./tree.ts";
import { withdrawnResult } from "./wording.ts";
import { withWrite } from "./writes.ts";

export function prepared(state: SessionState, run: Run, event: EventOf<"tool.prepared">): SessionState {
  const { prepared: earlier, toolChanged, idempotencyKey } = callOf(run, event.call);
  // Its arguments now have their defaults, and it must still be known as the call that was asked for.
  const identity = earlier?.identity.length ? earlier.identity : event.prepared.identity;
  const prepared = { ...event.prepared, identity };
  // A write that may have happened is never simply made again: see `repetition`.
  const doubt =
    prepared.effect === "idempotent" ? state.doubts.find((other) => isSameCall(other, prepared)) : undefined;
  return withCall(state, run, event.call, {
    status: "ready",
    prepared,
    carriedOver: undefined,
    arguments: JSON.stringify(prepared.input),
    idempotencyKey: doubt && !doubt.reason && !earlier ? doubt.idempotencyKey : idempotencyKey,
    toolChanged: toolChanged || (earlier && earlier.fingerprint !== prepared.fingerprint),
  });
}

export function started(state: SessionState, run: Run, event: EventOf<"tool.started">): SessionState {
  const call = callOf(run, event.call);
  const attempts = { started: event.attempt, failed: call.attempts.failed };
  const counted = withRun(state, run, { usage: { ...run.usage, toolCalls: run.usage.toolCalls + 1 } });
  const { action } = call.prepared ?? {};
  if (action?.type === "sleep")
    return withCall(counted, run, call.id, {
      status: "sleeping",
      attempts,
      wakesAt: Math.min(event.at + action.ms, endOfTime),
    });
  const next = withCall(counted, run, call.id, { status: "running", attempts });
  // However it ends without a result, the model's asking for it again must find its key.
  const keepsKey = call.prepared?.effect === "idempotent" && !findDoubt(state, call.idempotencyKey);
  return keepsKey ? withDoubt(next, doubtAbout(run, { ...call, attempts }, event.at)) : next;
}

export function failed(state: SessionState, run: Run, event: EventOf<"tool.failed">): SessionState {
  const { attempts, status } = callOf(run, event.call);
  return withCall(state, run, event.call, {
    status: status !== "running" ? status : event.error.code === "tool_changed" ? "new" : "ready",
    attempts: { started: attempts.started, failed: attempts.failed + 1, retryAt: event.retryAt },
  });
}

export function finished(state: SessionState, run: Run, event: EventOf<"tool.finished">): SessionState {
  const { result, mark } = event;
  const call = callOf(run, event.call);
  const shown = (result.isError && call.lateResult) || result;
  const { action } = call.prepared ?? {};
  const handsTo = action?.type === "handoff" && !result.isError ? action.agent : run.handsTo;
  const counted = withRun(withoutChild(state, run, call), run, { recoveries: 0, handsTo });
  const next = withCall(counted, run, call.id, { status: "finished", result: shown, invalid: mark === "invalid" });
  if (mark === "uncertain") return withDoubt(next, doubtAbout(run, call, event.at));

  // A refusal settles only its own attempt, and an earlier one may have happened.
  const doubt = call.status === "running" ? findDoubt(state, call.idempotencyKey) : undefined;
  const isSettled = !result.isError || (doubt?.call === call.id && call.attempts.started === 1);
  return doubt && isSettled ? withoutDoubt(next, doubt) : next;
}

/** A flow's child that failed is kept, since resuming the flow resumes it. */
function withoutChild(state: SessionState, run: Run, call: Call): SessionState {
  const child = call.child === undefined ? undefined : findRun(state, call.child);
  if (!child || (run.flow && child.phase === "failed")) return state;
  const gone = new Set([child, ...descendantsOf(state, child)]);
  return { ...state, children: state.children.filter((one) => !gone.has(one)) };
}

/** The model asked for it, so it is owed no notice. */
export function withdrawn(state: SessionState, run: Run, event: EventOf<"tool.withdrawn">): SessionState {
  return withCall(state, run, event.call, { status: "finished", result: withdrawnResult, withdrawn: true });
}

export function callOf(run: Run, id: string): Call {
  return expected(findCall(run, id), "a call");
}

export function preparedOf(call: Call): PreparedCall {
  return expected(call.prepared, "a prepared call");
}

/** Changes one call, and moves the run on if that was what it was waiting for. */
export function withCall(before: SessionState, run: Run, id: string, change: Partial<Call>): SessionState {
  const target = callOf(run, id);
  const state = change.result ? noted(before, run, target, change.result, change.withdrawn) : before;
  if (run.flow) return withStep(state, run, { ...target, ...change });
  const calls = run.calls.map((call) => (call === target ? { ...call, ...change } : call));
  if (run.phase !== "awaiting_tools" && run.phase !== "awaiting_answer") return withRun(state, run, { calls });
  if (calls.some(isUnfinished)) return withRun(state, run, { calls, phase: "awaiting_tools" });

  const wrong = calls.find((call) => call.invalid)?.result;
  const corrections = wrong ? { count: run.corrections.count + 1, last: textOf(wrong.content) } : { count: 0 };
  return withRun(state, run, { calls, corrections, streak: streakAnswered(run.streak, calls), phase: "tools_done" });
}

/** Every result of a call passes here. */
function noted(before: SessionState, run: Run, call: Call, result: CallResult, isWithdrawn = false): SessionState {
  const marked = withInnerRead(withMarksOf(before, call.tool, result), run, call, result);
  const state = result.isError ? marked : withDeed(marked, run, call, result);
  const { id, tool, prepared, status, approval } = call;
  if (!prepared || isWithdrawn || call.held || result === call.lateResult) return state;
  const about = { call: id, tool, input: prepared.input };
  if (result.isError) return status === "waiting" && approval ? withWrite(state, about, "denied", result) : state;
  return prepared.effect === "read" ? state : withWrite(state, about, "done", result);
}

/** What a result changes about the whole conversation. */
export function withMarksOf(state: SessionState, tool: string, { artifact, untrusted }: CallResult): SessionState {
  const next = artifact ? { ...state, hasArtifacts: true } : state;
  return untrusted ? { ...next, untrusted: state.untrusted ?? tool, holdsUntrusted: true } : next;
}

export function doubtAbout(run: Run, call: Call, since: number): Doubt {
  const { input, identity } = preparedOf(call);
  const { id, tool, idempotencyKey, attempts } = call;
  return {
    call: id,
    run: run.id,
    root: run.parent?.root,
    tool,
    input,
    identity,
    idempotencyKey,
    attempt: attempts.started,
    since,
  };
}

/** Adds the doubt, or replaces the one with its key. */
export function withDoubt(state: SessionState, doubt: Doubt): SessionState {
  return { ...state, doubts: [...withoutDoubt(state, doubt).doubts, doubt] };
}

export function withoutDoubt(state: SessionState, { idempotencyKey }: Doubt): SessionState {
  return { ...state, doubts: state.doubts.filter((doubt) => doubt.idempotencyKey !== idempotencyKey) };
}
