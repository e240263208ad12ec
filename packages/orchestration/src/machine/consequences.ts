import type { CloseReason } from "@agent/contracts";
import type { NewEvent } from "../core/events.ts";
import { descendantsOf, findRun } from "../core/lookups.ts";
import type { SessionState } from "../core/state.ts";
import { stopOrphan } from "../features/children/children.ts";
import type { RemindedInterrupt } from "../features/reminders/reminders.ts";
import { wakeUps } from "../features/timers/sleeps.ts";
import type { AnyEvent } from "./features.ts";
import { interruptKinds } from "./interrupts.ts";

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
  const open = reason && state.interrupts.find((one) => !interruptKinds[one.interrupt.kind].isNeeded(state, one));
  if (open) return { type: "interrupt.closed", run: open.interrupt.runId, interrupt: open.interrupt.id, reason };
  return cause.type === "run.stopping" || cause.type === "tool.withdrawn" ? stopOrphan(state) : undefined;
}

/** The events that fall due with time alone, whether or not a run is active. */
export function deadlines(state: SessionState): { event: AnyEvent; at: number }[] {
  const found: { event: AnyEvent; at: number }[] = [];
  const open: readonly RemindedInterrupt[] = state.interrupts;
  for (const { interrupt, expiresAt, reminder } of open) {
    const subject = { run: interrupt.runId, interrupt: interrupt.id };
    if (expiresAt !== undefined)
      found.push({ event: { type: "interrupt.closed", ...subject, reason: "expired" }, at: expiresAt });
    if (reminder) found.push({ event: { type: "interrupt.reminded", ...subject }, at: reminder.at });
  }
  return [...found, ...wakeUps(state.runs), ...wakeUps(state.children)];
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
