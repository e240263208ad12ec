import { type ExecutionResult, type TaskError, type ToolTask, textPart } from "@agent/contracts";
import type { CallResult, NewEvent } from "../../core/events.ts";
import { about, allRuns, callsOf, isUnfinished } from "../../core/lookups.ts";
import type { Call, Run, SessionState } from "../../core/state.ts";
import { callResult, type Finished } from "../../core/tasks.ts";
import { runsUntil, shortestHeartbeatMs, unknownOfAttempt } from "./heartbeats.ts";
import {
  type Finding,
  findUnknown,
  isStillRunning,
  type UnknownOutcome,
  type UnknownOutcomeEvents,
  type UnknownReason,
} from "./state.ts";

// How the results of tasks make an outcome unknown, and settle it.

export type UnknownOutcomeEvent = NewEvent<UnknownOutcomeEvents>;

/**
 * The least time that an attempt gets to notice its aborted signal, before a person is told that it is still running.
 */
const graceMs = 1000;

/**
 * The event that makes a write's outcome unknown. `runningAt` is the time now, if the attempt is known to be running
 * still.
 */
export function becomingUnknown(
  run: Run,
  call: Call,
  reason: UnknownReason,
  error: TaskError,
  runningAt?: number,
): UnknownOutcomeEvent {
  const runningUntil = runningAt === undefined ? undefined : runningAt + shortestHeartbeatMs;
  return { type: "tool.doubted", ...about(run, call), reason, error, runningUntil };
}

/** The event for the result of `reconcile`, or none if that result is out of date. */
export function afterReconcile(
  state: SessionState,
  run: Run,
  call: Call,
  finished: Finished & { task: ToolTask },
  now: number,
): UnknownOutcomeEvent[] {
  const unknown = findUnknown(state, call.idempotencyKey);
  if (!unknown?.next || unknown.next.step === "ask" || unknown.attempt !== finished.task.attempt) return [];
  // If `reconcile` was asked before a person allowed the retry, or before the attempt ended, it is asked again.
  if (unknown.next.step === "retry" && finished.startedAt < (unknown.runningUntil ?? 0)) return [];
  return [{ type: "tool.reconciled", ...about(run, call), finding: findingOf(unknown, finished, now) }];
}

/** A "no" from `reconcile` counts only if it was asked after the attempt had ended and had had time to settle. */
function findingOf(unknown: UnknownOutcome, finished: Finished & { task: ToolTask }, now: number): Finding {
  const { task, result, startedAt: askedAt } = finished;
  if (result.status !== "success") return { happened: null, problem: result.error.message };
  const { output } = result;
  if (output.type === "result") return { happened: true, result: callResult(task, output.content) };
  if (output.type !== "not-happened") return { happened: null, absent: output.type === "cannot-tell" && output.absent };

  if (unknown.next?.step === "retry") return { happened: false };
  if (isStillRunning(unknown, now)) {
    if (unknown.heartbeats === "requested") return { happened: false, againAt: unknown.runningUntil };
    const againAt = unknown.since + Math.max(output.settleMs, graceMs);
    return askedAt >= againAt ? { happened: false, running: true } : { happened: false, againAt };
  }
  const settledAt = Math.max(unknown.since, unknown.runningUntil ?? 0) + output.settleMs;
  return askedAt >= settledAt ? { happened: false } : { happened: false, againAt: settledAt };
}

/**
 * The event for the end of an attempt that no driver waits for. It holds the late result, or says only that the attempt
 * has ended if its outcome is still unknown.
 */
export function afterOverdue(
  state: SessionState,
  task: ToolTask,
  ended: ExecutionResult,
  now: number,
): UnknownOutcomeEvent[] {
  const result = knownResult(task, ended);
  if (!result) {
    const own = unknownOfAttempt(state, task);
    return own ? [runsUntil(own, now)] : [];
  }
  const { idempotencyKey: key, callId, tool } = task.input;
  // The model may have asked for the call again, and then the result is the newer call's.
  const unknown = findUnknown(state, key);
  let subject = { run: unknown?.run ?? task.contextRef.runId, call: unknown?.call ?? callId };
  for (const run of unknown ? [] : allRuns(state)) {
    const call = callsOf(run).find((other) => other.idempotencyKey === key && isUnfinished(other));
    if (call) subject = { run: run.id, call: call.id };
  }
  return [
    { type: "tool.late", ...subject, tool, key, attempt: task.attempt, result, durationMs: ended.usage.durationMs },
  ];
}

function knownResult(task: ToolTask, result: ExecutionResult): CallResult | undefined {
  if (result.status !== "success")
    return result.error.noEffect ? callResult(task, [textPart(result.error.message)], true) : undefined;
  return result.output.type === "result" ? callResult(task, result.output.content) : undefined;
}
