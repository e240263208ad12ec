import { type Json, textOf } from "@agent/contracts";
import { publicFailure, publicResult } from "../../core/calls.ts";
import { withNotices, withWrite } from "../../core/conversation.ts";
import type { CallResult, EventOf, OfCall } from "../../core/events.ts";
import type { Feature, PublicBody } from "../../core/feature.ts";
import {
  about,
  callOf,
  callsOf,
  expected,
  findCall,
  findRun,
  isUnfinished,
  preparedOf,
  runOf,
} from "../../core/lookups.ts";
import { isGoingOn } from "../../core/phases.ts";
import { type Call, type Run, type SessionState, withCall } from "../../core/state.ts";
import { publicRetry } from "../../core/time.ts";
import { failure, noticeOf } from "../../core/wording.ts";
import { withArtifacts } from "../artifacts/artifacts.ts";
import { withRewoundResult } from "../rewind/rewound-writes.ts";
import { withUntrusted } from "../untrusted/untrusted.ts";
import { longestWaitMs, needsHeartbeats, withHeartbeatRequested } from "./heartbeats.ts";
import {
  findSameUnknown,
  findUnknown,
  newUnknown,
  ownerOf,
  type UnknownOutcome,
  type UnknownOutcomeEvents,
  unknownOf,
  withoutUnknown,
  withUnknown,
} from "./state.ts";

// A write whose outcome is unknown is never simply made again. The tool's `reconcile` is asked first, then a person,
// unless the write's own result comes late.

type Stored<Type extends keyof UnknownOutcomeEvents> = EventOf<Type, UnknownOutcomeEvents>;

export const unknownOutcomes: Feature<UnknownOutcomeEvents> = {
  events: {
    "tool.doubted": {
      required: ["call", "tool", "reason", "error"],
      countsTime: true,
      apply: becameUnknown,
      toPublic: publicFailure,
      note: ({ error }) => `its outcome became unknown: ${error.message}`,
    },
    "tool.reconciled": {
      required: ["call", "tool", "finding"],
      countsTime: true,
      apply: reconciled,
      toPublic: publicFinding,
      note({ finding }) {
        if (finding.happened !== null) return `reconcile found that it had ${finding.happened ? "" : "not "}happened`;
        return finding.absent ? undefined : "reconcile could not tell whether it happened";
      },
    },
    "tool.late": {
      required: ["call", "tool", "key", "attempt", "result", "durationMs"],
      applyToSession: late,
      toPublic: publicResult,
      note: () => "its result came late",
    },
    "tool.lingering": { required: ["key", "attempt", "until"], applyToSession: lingering },
  },
  on: {
    // An idempotent call that is asked for again keeps the key of the one that may have happened.
    "tool.prepared"(state, run, { call: id, prepared }, before) {
      const call = callOf(before.run, id);
      const unknown = prepared.effect === "idempotent" && !call.prepared && findSameUnknown(state, prepared);
      return unknown && !unknown.reason
        ? withCall(state, run, call, { idempotencyKey: unknown.idempotencyKey })
        : state;
    },
    // An idempotent call's key is recorded when it starts, so that it is known however the call ends without a result.
    "tool.started"(state, run, { call: id, at }) {
      const call = callOf(run, id);
      const isNew = call.prepared?.effect === "idempotent" && !findUnknown(state, call.idempotencyKey);
      return isNew ? withUnknown(state, newUnknown(run, call, at)) : state;
    },
    "tool.finished"(state, run, { call: id, result, mark, at }, before) {
      const call = callOf(before.run, id);
      if (mark === "uncertain") return withUnknown(state, newUnknown(run, call, at));
      // A refusal settles only its own attempt, and an earlier one may have happened.
      const unknown = call.status === "running" ? findUnknown(state, call.idempotencyKey) : undefined;
      const isSettled = !result.isError || (unknown?.call === id && call.attempts.started === 1);
      return unknown && isSettled ? withoutUnknown(state, unknown) : state;
    },
    "run.recovered": (state, run, { at }, before) =>
      callsOf(before.run)
        .filter(({ status, prepared }) => status === "running" && prepared?.effect === "write")
        .map(
          (call): UnknownOutcome => ({
            ...newUnknown(run, call, at),
            reason: "crash",
            next: { step: "reconcile", at },
          }),
        )
        .reduce(withUnknown, state),
    "run.resumed": (state, run, { reconcile = [], at }) =>
      reconcile.reduce((next, id) => dueAgain(next, unknownOf(next, callOf(run, id)), "reconcile", at), state),
  },
};

function becameUnknown(state: SessionState, run: Run, event: Stored<"tool.doubted">): SessionState {
  const { reason, runningUntil, at } = event;
  const call = callOf(run, event.call);
  const next = { step: "reconcile", at } as const;
  if (reason !== "repeated") {
    const unknown = { ...newUnknown(run, call, at), reason, runningUntil, next };
    return withUnknown(withCall(state, run, call, { status: "unknown" }), unknown);
  }

  // A repeated call stands in for the earlier one, and keeps its key.
  const earlier = expected(findSameUnknown(state, preparedOf(call)), "an earlier call");
  const change = { idempotencyKey: earlier.idempotencyKey, attempts: { started: earlier.attempt, failed: 0 } };
  const unknown = { ...earlier, ...about(run, call), root: run.parent?.root, reason: earlier.reason ?? reason, next };
  return withUnknown(withCall(state, run, call, { status: "unknown", ...change }), withHeartbeatRequested(unknown, at));
}

function reconciled(state: SessionState, run: Run, event: Stored<"tool.reconciled">): SessionState {
  const { finding, at } = event;
  const unknown = unknownOf(state, callOf(run, event.call));
  const ask = (obstacle: UnknownOutcome["obstacle"]): SessionState =>
    withUnknown(state, { ...unknown, obstacle, next: { step: "ask", at } });
  if (finding.happened) return hasHappened(state, unknown, finding.result);
  if (unknown.next?.step === "retry") return hasNotHappened(state, unknown);
  if (finding.happened === null) {
    return ask(finding.problem === undefined ? undefined : { kind: "reconcile-failed", problem: finding.problem });
  }
  if (finding.running) return ask({ kind: "running" });
  if (finding.againAt === undefined) return hasNotHappened(state, unknown);
  return withUnknown(state, { ...unknown, next: { step: "reconcile", at: finding.againAt } });
}

function publicFinding({ call, tool, finding }: UnknownOutcomeEvents["tool.reconciled"]): PublicBody | undefined {
  const { happened } = finding;
  if (happened === null && finding.absent) return undefined;
  const more = happened
    ? { output: textOf(finding.result.content) }
    : happened === false && publicRetry(finding.againAt);
  return { type: "tool.reconciled", data: { callId: call, tool, happened, ...more } };
}

function lingering(state: SessionState, event: Stored<"tool.lingering">): SessionState {
  const { key, attempt, until, heartbeats, at } = event;
  const found = findUnknown(state, key);
  if (found?.attempt !== attempt) return state;
  const unknown = { ...found, runningUntil: until, heartbeats };
  const { next, obstacle } = unknown;
  if (heartbeats === "requested") return withUnknown(state, unknown);
  if (until > at) {
    const hasWaitedEnough =
      heartbeats === "paused" ? needsHeartbeats(unknown) : next?.step === "retry" && at >= next.at + longestWaitMs;
    if (hasWaitedEnough)
      return withUnknown(state, { ...unknown, obstacle: { kind: "running" }, next: { step: "ask", at } });
    // `reconcile` may have been put off until this heartbeat came.
    const isAwaited = found.heartbeats === "requested" && next?.step === "reconcile";
    return withUnknown(state, isAwaited ? { ...unknown, next: { step: "reconcile", at } } : unknown);
  }
  // The attempt has ended, so `reconcile` may now be able to settle what it could not before.
  const run = ownerOf(state, unknown);
  const canSettle = run && isGoingOn(run) && (next?.step === "reconcile" || obstacle?.kind === "running");
  return canSettle ? dueAgain(state, unknown, "reconcile", at) : withUnknown(state, unknown);
}

/** A late result becomes its call's, if the call has none yet. Otherwise the model is told of it in a notice. */
function late(state: SessionState, event: Stored<"tool.late">): SessionState {
  const { result, key, attempt } = event;
  const unknown = findUnknown(state, key);
  // An earlier attempt's result says nothing about a later attempt.
  const next = unknown?.attempt === attempt ? withoutUnknown(state, unknown) : state;
  const run = findRun(state, event.run);
  const call = findCall(run, event.call);
  const isOpen = run && call && isUnfinished(call) && !call.withheld;
  const { identity, input } = call?.prepared ?? (isOpen ? undefined : unknown) ?? {};
  const subject = { call: event.call, tool: event.tool, input: input ?? null, identity };
  if (!isOpen) return withResultNotice(next, subject, result);
  if (call.attempts.started === attempt) return withCall(next, run, call, { status: "finished", result });
  // A later attempt has been made. If this earlier one happened, the model must know that both may have.
  return result.isError ? next : withResultNotice(withCall(next, run, call, { lateResult: result }), subject, result);
}

/** Makes this step due for the call, which sets its run going if that was paused. */
export function dueAgain(
  state: SessionState,
  unknown: UnknownOutcome,
  step: "reconcile" | "retry",
  at: number,
): SessionState {
  const run = runOf(state, unknown.run);
  const due = { ...withHeartbeatRequested(unknown, at), next: { step, at } };
  return withUnknown(withCall(state, run, callOf(run, unknown.call), {}), due);
}

export function hasHappened(state: SessionState, unknown: UnknownOutcome, result: CallResult): SessionState {
  return settled(state, unknown, { status: "finished", result }, result);
}

export function hasNotHappened(state: SessionState, unknown: UnknownOutcome): SessionState {
  const result = failure("A person confirmed that this call did not take effect.");
  return settled(state, unknown, { status: "ready" }, result);
}

/**
 * Makes the `change` to the call. If its run no longer holds it open, the model is given `result` in a notice instead.
 */
function settled(
  state: SessionState,
  unknown: UnknownOutcome,
  change: Partial<Call>,
  result: CallResult,
): SessionState {
  const [next, run] = [withoutUnknown(state, unknown), ownerOf(state, unknown)];
  return run ? withCall(next, run, callOf(run, unknown.call), change) : withResultNotice(next, unknown, result);
}

function withResultNotice(
  state: SessionState,
  subject: OfCall & { input: Json; identity?: string[] },
  result: CallResult,
): SessionState {
  const { call: id, tool, identity } = subject;
  const written = result.isError ? state : withWrite(state, subject, "done", result);
  const marked = withUntrusted(withArtifacts(written, Boolean(result.artifact)), tool, result);
  return withNotices(withRewoundResult(marked, id, result), [{ message: noticeOf({ id, tool }, result), identity }]);
}
