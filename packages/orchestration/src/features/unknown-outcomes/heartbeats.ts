import type { ToolTask } from "@agent/contracts";
import type { NewEvent } from "../../core/events.ts";
import type { SessionState } from "../../core/state.ts";
import { findUnknown, type UnknownOutcome, type UnknownOutcomeEvents, unknownOutcomesIn } from "./state.ts";

// How other processes know that an attempt which no driver waits for is still running.
//
// While `reconcile` or a retry is due, the attempt's process sends heartbeats, each good until a stated time. At any
// other time nobody needs them, so it stores that they are paused, and only watches the journal. An attempt that hangs
// for ever thus adds nothing more. When something falls due again, that requests a heartbeat, and the attempt counts as
// running for long enough that a live process will have sent one.

type Heartbeat = NewEvent<UnknownOutcomeEvents>;

/** A heartbeat is good for as long again as the outcome has been unknown, within these bounds. */
export const shortestHeartbeatMs = 3000;
const longestHeartbeatMs = 60_000;

/** How long `reconcile` or a retry stays due while the attempt is still running. Then a person is asked. */
export const longestWaitMs = 30_000;

function heartbeatMs({ since }: UnknownOutcome, now: number): number {
  return Math.min(Math.max(shortestHeartbeatMs, now - since), longestHeartbeatMs);
}

/** Whether something is due that must know if the attempt has ended. */
export function needsHeartbeats({ next }: UnknownOutcome): boolean {
  return next !== undefined && next.step !== "ask";
}

/** The unknown outcome of this very attempt, if it has one. */
export function unknownOfAttempt(state: SessionState, { input, attempt }: ToolTask): UnknownOutcome | undefined {
  const unknown = findUnknown(state, input.idempotencyKey);
  return unknown?.attempt === attempt ? unknown : undefined;
}

/** Whether the attempt's process has nothing to say until the journal changes. */
export function isQuiet(state: SessionState, task: ToolTask): boolean {
  const unknown = unknownOfAttempt(state, task);
  return !unknown || unknown.heartbeats === "paused";
}

/** What the process of an attempt that is still running should store now, if anything. */
export function heartbeat(state: SessionState, task: ToolTask, now: number): Heartbeat[] {
  const unknown = unknownOfAttempt(state, task);
  if (!unknown || unknown.heartbeats === "paused") return [];
  const { next, heartbeats, runningUntil = 0 } = unknown;
  const ms = heartbeatMs(unknown, now);
  if (!next || !needsHeartbeats(unknown) || now >= next.at + longestWaitMs)
    return [runsUntil(unknown, now + ms, "paused")];
  const isFresh = heartbeats !== "requested" && runningUntil - now > (ms * 2) / 3;
  return isFresh ? [] : [runsUntil(unknown, now + ms)];
}

/** The record with a heartbeat requested, if they were paused. */
export function withHeartbeatRequested(unknown: UnknownOutcome, at: number): UnknownOutcome {
  if (unknown.heartbeats !== "paused") return unknown;
  return { ...unknown, heartbeats: "requested", runningUntil: at + heartbeatMs(unknown, at) };
}

/**
 * The events for a driver whose store has been failing. Another process may have seemed dead only because it could not
 * store a heartbeat or renew its lease, so it is given time to send a heartbeat now.
 */
export function afterOutage(state: SessionState, now: number): Heartbeat[] {
  const until = now + shortestHeartbeatMs;
  const maySeemEnded = ({ runningUntil, reason }: UnknownOutcome): boolean =>
    runningUntil === undefined ? reason === "crash" : runningUntil < until;
  return unknownOutcomesIn(state)
    .filter((unknown) => needsHeartbeats(unknown) && maySeemEnded(unknown))
    .map((unknown) => runsUntil(unknown, until, "requested"));
}

export function runsUntil(unknown: UnknownOutcome, until: number, heartbeats?: "paused" | "requested"): Heartbeat {
  const { run, idempotencyKey: key, attempt } = unknown;
  return { type: "tool.lingering", run, key, attempt, until, heartbeats };
}
