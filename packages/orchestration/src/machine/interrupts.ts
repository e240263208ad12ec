import { endOfTime, type Interrupt } from "@agent/contracts";
import type { Ask } from "../core/command.ts";
import type { InterruptEvents, NewEvent } from "../core/events.ts";
import type { Environment, Feature, InterruptKind } from "../core/feature.ts";
import { expected, findInterrupt } from "../core/lookups.ts";
import { grouped, matching, plusItem } from "../core/paged.ts";
import { interruptsById, type OpenInterrupt, type SessionState } from "../core/state.ts";
import { iso } from "../core/time.ts";
import { approvalInterrupt } from "../features/approvals/approvals.ts";
import { questionInterrupt } from "../features/questions/questions.ts";
import { firstReminder, firstReminderMs, type RemindedInterrupt } from "../features/reminders/reminders.ts";
import { unknownOutcomeInterrupt } from "../features/unknown-outcomes/asking.ts";
import { rootIdOf } from "../features/unknown-outcomes/state.ts";

// An interrupt is a question to a person. It is opened, and then answered or closed. What that does depends on its
// kind.

export const interruptKinds: Record<Interrupt["kind"], InterruptKind> = {
  approval: approvalInterrupt,
  question: questionInterrupt,
  "unknown-outcome": unknownOutcomeInterrupt,
};

export const interrupts: Feature<InterruptEvents> = {
  events: {
    "interrupt.opened": {
      required: ["call", "interrupt"],
      applyToSession(state, event) {
        const { call, interrupt } = event;
        const expiresAt = interrupt.expiresAt === undefined ? undefined : Date.parse(interrupt.expiresAt);
        const open: RemindedInterrupt = { interrupt, call, expiresAt, reminder: firstReminder(state, event) };
        const interrupts = plusItem(without(state, interrupt.id).interrupts, open);
        return interruptKinds[interrupt.kind].opened({ ...state, interrupts }, open);
      },
      toPublic: ({ type, interrupt, call }) => ({ type, data: { interrupt, ...(call && { callId: call }) } }),
    },
    "interrupt.answered": {
      required: ["interrupt", "answer"],
      applyToSession(state, event) {
        const open = expected(findInterrupt(state, event.interrupt), "an interrupt");
        return interruptKinds[open.interrupt.kind].answered(without(state, event.interrupt), open, event);
      },
      mustSync: () => true,
      toPublic: ({ type, interrupt, answer }) => ({ type, data: { interruptId: interrupt, answer } }),
    },
    "interrupt.closed": {
      required: ["interrupt", "reason"],
      // Only expiry changes the call here. For every other reason, the event before this one has done so.
      applyToSession(state, { interrupt: id, reason }) {
        const [open, next] = [expected(findInterrupt(state, id), "an interrupt"), without(state, id)];
        return (reason === "expired" && interruptKinds[open.interrupt.kind].expired?.(next, open)) || next;
      },
      // If this were lost, an approval that was withdrawn could come back, and be given.
      mustSync: () => true,
      toPublic: ({ type, interrupt, reason }) => ({ type, data: { interruptId: interrupt, reason } }),
    },
  },
};

function without(state: SessionState, id: string): SessionState {
  return { ...state, interrupts: interruptsById.remove(state.interrupts, id) };
}

const byRun = grouped<OpenInterrupt>(({ interrupt }) =>
  interrupt.kind === "unknown-outcome" ? undefined : interrupt.runId,
);
const unknownOutcomes = matching<OpenInterrupt>(({ interrupt }) => interrupt.kind === "unknown-outcome");

/**
 * An open interrupt whose answer would no longer change anything, after an event of the run `id`. That can only be one
 * of the run's own, or one about an unknown outcome, which can pass from run to run.
 */
export function unneededInterrupt(state: SessionState, id: string): OpenInterrupt | undefined {
  const isUnneeded = (open: OpenInterrupt): boolean => !interruptKinds[open.interrupt.kind].isNeeded(state, open);
  // A run that stops needs none of its own, so the first is tried before all of them are listed.
  return (
    byRun(state.interrupts, id, 1).find(isUnneeded) ??
    [...byRun(state.interrupts, id), ...unknownOutcomes(state.interrupts)].find(isUnneeded)
  );
}

/** The event that opens an interrupt. With `reminds`, the application's hook is called until it has been told. */
export function opening(
  state: SessionState,
  ask: Ask,
  session: string,
  reminds: boolean,
  { now, ids }: Environment,
): NewEvent {
  const { id, run, call, timeoutMs, kind, message, ...rest } = ask;
  const expiry = timeoutMs === undefined ? {} : { expiresAt: iso(Math.min(now + timeoutMs, endOfTime)) };
  const place = { session, runId: run, rootRunId: rootIdOf(state, run) };
  const interrupt = { id: id ?? ids.interrupt(), kind, message, ...place, ...rest, ...expiry };
  const remindAt = reminds && id === undefined ? now + firstReminderMs : undefined;
  return { type: "interrupt.opened", run, call, interrupt, remindAt };
}
