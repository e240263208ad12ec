import type { CloseReason } from "@agent/contracts";
import type { NewEvent } from "../core/events.ts";
import { allRuns, descendantsOf, findRun, interruptsOf } from "../core/lookups.ts";
import { soonest } from "../core/paged.ts";
import type { SessionState } from "../core/state.ts";
import { stopOrphan } from "../features/children/children.ts";
import type { RemindedInterrupt } from "../features/reminders/reminders.ts";
import { nextWakeUps, wakeUps } from "../features/timers/sleeps.ts";
import type { AnyEvent } from "./features.ts";
import { unneededInterrupt } from "./interrupts.ts";

// Events that follow from another event, or from time alone.

/** The events after which an interrupt may no longer be needed, with the reason that it is then closed for. */
const closeReasons: Partial<Record<AnyEvent["type"], CloseReason>> = {
  "run.stopping": "stopped",
  "tool.withdrawn": "withdrawn",
  "tool.reconciled": "reconciled",
  "tool.late": "late-result",
};

/**
 * The next event that must be stored together with `cause`, so that nothing can come in between: one that closes an
 * interrupt or stops a child that is no longer needed. `state` is the one after `cause` and its consequences so far.
 */
export function consequenceOf(state: SessionState, cause: AnyEvent): NewEvent | undefined {
  const reason = closeReasons[cause.type];
  const open = reason && unneededInterrupt(state, cause.run);
  if (open) return { type: "interrupt.closed", run: open.interrupt.runId, interrupt: open.interrupt.id, reason };
  return cause.type === "run.stopping" || cause.type === "tool.withdrawn" ? stopOrphan(state, cause.run) : undefined;
}

/** An event that falls due with time alone, whether or not a run is active. */
type Deadline = { event: AnyEvent; at: number };

export function deadlines(state: SessionState): Deadline[] {
  return [...interruptsOf(state).flatMap(deadlinesOf), ...wakeUps(allRuns(state))];
}

const firstDue = soonest<RemindedInterrupt>(({ expiresAt, reminder }) =>
  reminder ? Math.min(reminder.at, expiresAt ?? Infinity) : expiresAt,
);

/** A few of the deadlines, among which is the earliest. */
export function nextDeadlines(state: SessionState): Deadline[] {
  const first = firstDue(state.interrupts);
  return first ? [...deadlinesOf(first.item), ...nextWakeUps(state)] : nextWakeUps(state);
}

function deadlinesOf({ interrupt, expiresAt, reminder }: RemindedInterrupt): Deadline[] {
  const found: Deadline[] = [];
  const subject = { run: interrupt.runId, interrupt: interrupt.id };
  if (expiresAt !== undefined)
    found.push({ event: { type: "interrupt.closed", ...subject, reason: "expired" }, at: expiresAt });
  if (reminder) found.push({ event: { type: "interrupt.reminded", ...subject }, at: reminder.at });
  return found;
}

/**
 * The events with which a driver takes over a session. A run that is active then was left by a driver that crashed or
 * closed.
 */
export function takeover(state: SessionState): NewEvent[] {
  const root = findRun(state, state.active);
  return (root ? [root, ...descendantsOf(state, root)] : []).flatMap(({ id: run, model, config }) => [
    ...(model.running ? [{ type: "text.retracted", run } as const] : []),
    ...(config ? [{ type: "run.recovered", run } as const] : []),
  ]);
}
