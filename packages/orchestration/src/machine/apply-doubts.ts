import type { Answer, Json } from "@agent/contracts";
import type { CallResult, EventOf } from "../journal/events.ts";
import { callOf, doubtAbout, preparedOf, withCall, withDoubt, withMarksOf, withoutDoubt } from "./apply-calls.ts";
import { hasEnded } from "./phases.ts";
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
} from "./state.ts";
import { answerResult, notHappenedResult, noticeOf } from "./wording.ts";
import { withWrite } from "./writes.ts";

// The life of a write whose outcome is unknown: `reconcile` first, then a person, unless its own result comes late.

/** How long a run waits for an attempt that is still running, after a person has allowed a retry. Then it asks again. */
const patienceMs = 30_000;

export function doubted(state: SessionState, run: Run, event: EventOf<"tool.doubted">): SessionState {
  const { reason, runningUntil, at } = event;
  const call = callOf(run, event.call);
  const next = { step: "reconcile", at } as const;
  if (reason !== "repeated") {
    const doubt = { ...doubtAbout(run, call, at), reason, runningUntil, next };
    return withDoubt(withCall(state, run, call.id, { status: "unknown" }), doubt);
  }

  // A repeated call stands in for the earlier one, and keeps its key.
  const earlier = expected(
    state.doubts.find((doubt) => isSameCall(doubt, preparedOf(call))),
    "an earlier call",
  );
  const change = { idempotencyKey: earlier.idempotencyKey, attempts: { started: earlier.attempt, failed: 0 } };
  const doubt = {
    ...earlier,
    call: call.id,
    run: run.id,
    root: run.parent?.root,
    reason: earlier.reason ?? reason,
    next,
  };
  return withDoubt(withCall(state, run, call.id, { status: "unknown", ...change }), doubt);
}

export function reconciled(state: SessionState, run: Run, event: EventOf<"tool.reconciled">): SessionState {
  const { finding, at } = event;
  const doubt = doubtOf(state, callOf(run, event.call));
  const ask = (obstacle: Doubt["obstacle"]): SessionState =>
    withDoubt(state, { ...doubt, obstacle, next: { step: "ask", at } });
  if (finding.happened) return happened(state, doubt, finding.result);
  if (doubt.next?.step === "retry") return cleared(state, doubt);
  if (finding.happened === null) {
    return ask(finding.problem === undefined ? undefined : { kind: "reconcile-failed", problem: finding.problem });
  }
  if (finding.running) return ask({ kind: "running" });
  if (finding.againAt === undefined) return cleared(state, doubt);
  return withDoubt(state, { ...doubt, next: { step: "reconcile", at: finding.againAt } });
}

export function resolved(
  state: SessionState,
  asked: Doubt,
  answer: Extract<Answer, { type: "happened" | "not-happened" }>,
  at: number,
): SessionState {
  const doubt = { ...asked, interrupt: undefined, obstacle: undefined };
  if (answer.type === "happened") {
    return happened(state, doubt, answerResult(ownerOf(state, doubt), answer.output));
  }
  if (!isRunning(doubt, at)) return cleared(state, doubt);
  const run = ownerOf(state, doubt);
  if (run && isGoingOn(run))
    return withDoubt(withCall(state, run, doubt.call, {}), { ...doubt, next: { step: "retry", at } });
  // It can still happen, so asking for it again must not simply run it.
  const dormant = { ...doubt, reason: undefined, next: undefined };
  return withDoubt(cleared(state, doubt), dormant);
}

/** The write did not happen: it is due again, or the model is told if its run has gone. */
function cleared(state: SessionState, doubt: Doubt): SessionState {
  const next = withoutDoubt(state, doubt);
  const run = ownerOf(state, doubt);
  return run ? withCall(next, run, doubt.call, { status: "ready" }) : withNotice(next, doubt, notHappenedResult);
}

export function lingering(state: SessionState, { key, attempt, until, at }: EventOf<"tool.lingering">): SessionState {
  const known = findDoubt(state, key);
  if (known?.attempt !== attempt) return state;
  const doubt = { ...known, runningUntil: until };
  const { next, obstacle } = doubt;
  if (until > at) {
    const isOverdue = next?.step === "retry" && at >= next.at + patienceMs;
    return withDoubt(state, isOverdue ? { ...doubt, obstacle: { kind: "running" }, next: { step: "ask", at } } : doubt);
  }
  // It has ended, so `reconcile` may now be able to settle what it could not.
  const run = ownerOf(state, doubt);
  const canSettle = run && isGoingOn(run) && (next?.step === "reconcile" || obstacle?.kind === "running");
  return canSettle ? checkedAgain(state, run, doubt, at) : withDoubt(state, doubt);
}

/** Settles the call if it has no result yet. Otherwise the model is simply told. */
export function late(state: SessionState, event: EventOf<"tool.late">): SessionState {
  const { result, key, attempt } = event;
  const doubt = findDoubt(state, key);
  // A later attempt's doubt is not answered by an earlier attempt's result.
  const next = doubt?.attempt === attempt ? withoutDoubt(state, doubt) : state;
  const run = findRun(state, event.run);
  const call = findCall(run, event.call);
  if (!run || !call || !isUnfinished(call) || call.held) {
    const identity = call?.prepared?.identity ?? doubt?.identity;
    const input = call?.prepared?.input ?? doubt?.input ?? null;
    return withNotice(next, { call: event.call, tool: event.tool, input, identity }, result);
  }
  if (call.attempts.started === attempt) return withCall(next, run, call.id, { status: "finished", result });
  // A later attempt has been made. If this one happened, the model must know that both may have.
  if (result.isError) return next;
  const about = {
    call: call.id,
    tool: call.tool,
    input: call.prepared?.input ?? null,
    identity: call.prepared?.identity,
  };
  return withNotice(withCall(next, run, call.id, { lateResult: result }), about, result);
}

export function checkedAgain(state: SessionState, run: Run, doubt: Doubt, at: number): SessionState {
  return withDoubt(withCall(state, run, doubt.call, {}), { ...doubt, next: { step: "reconcile", at } });
}

export function doubtOf(state: SessionState, call: Call): Doubt {
  return expected(findDoubt(state, call.idempotencyKey), "a call in doubt");
}

/** The run that still holds the doubt's call open. */
export function ownerOf(state: SessionState, doubt: Doubt): Run | undefined {
  const run = findRun(state, doubt.run);
  return findCall(run, doubt.call)?.status === "unknown" ? run : undefined;
}

export function isGoingOn({ phase }: Run): boolean {
  return phase !== "finalizing" && !hasEnded(phase);
}

export function isRunning({ runningUntil = 0 }: Doubt, at: number): boolean {
  return runningUntil > at;
}

function happened(state: SessionState, doubt: Doubt, result: CallResult): SessionState {
  const next = withoutDoubt(state, doubt);
  const run = ownerOf(state, doubt);
  return run ? withCall(next, run, doubt.call, { status: "finished", result }) : withNotice(next, doubt, result);
}

function withNotice(
  before: SessionState,
  about: { call: string; tool: string; input: Json; identity?: string[] },
  result: CallResult,
): SessionState {
  const state = result.isError ? before : withWrite(before, about, "done", result);
  const message = noticeOf({ id: about.call, tool: about.tool }, result);
  return {
    ...withMarksOf(state, about.tool, result),
    notices: [...state.notices, { message, identity: about.identity }],
  };
}
