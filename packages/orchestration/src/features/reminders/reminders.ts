import type { EventOf } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { expected, findInterrupt } from "../../core/lookups.ts";
import { interruptsById, type OpenInterrupt, type SessionState } from "../../core/state.ts";

// The application's `onInterrupt` hook is told of each interrupt at least once. Until the hook has returned, the
// interrupt carries a reminder, at which any process calls the hook again.

/** `at` is when the hook is next called, and `count` how many reminders there have been. */
export type RemindedInterrupt = OpenInterrupt & { reminder?: Readonly<{ at: number; count: number }> };

export type ReminderEvents = {
  /** The hook has returned. */
  "interrupt.announced": { interrupt: string };
  "interrupt.reminded": { interrupt: string };
};

/** The waits double from the first, so the last reminder comes about four hours after the interrupt opened. */
export const firstReminderMs = 60_000;
const mostReminders = 8;

export const reminders: Feature<ReminderEvents> = {
  events: {
    "interrupt.announced": {
      required: ["interrupt"],
      applyToSession: (state, { interrupt }) => withReminder(state, interrupt, undefined),
    },
    "interrupt.reminded": {
      required: ["interrupt"],
      applyToSession(state, { interrupt, at }) {
        const count = (reminderOf(state, interrupt)?.count ?? 0) + 1;
        const next = count < mostReminders ? { at: at + firstReminderMs * 2 ** count, count } : undefined;
        return withReminder(state, interrupt, next);
      },
    },
  },
};

export function reminderOf(state: SessionState, id: string): RemindedInterrupt["reminder"] {
  const open: RemindedInterrupt | undefined = findInterrupt(state, id);
  return open?.reminder;
}

/** The reminder of an interrupt that is being opened. One that replaces an open interrupt keeps its reminder. */
export function firstReminder(state: SessionState, event: EventOf<"interrupt.opened">): RemindedInterrupt["reminder"] {
  const { interrupt, remindAt: at } = event;
  if (findInterrupt(state, interrupt.id)) return reminderOf(state, interrupt.id);
  return at === undefined ? undefined : { at, count: 0 };
}

function withReminder(state: SessionState, id: string, reminder: RemindedInterrupt["reminder"]): SessionState {
  const open = expected(findInterrupt(state, id), "an interrupt");
  return { ...state, interrupts: interruptsById.change(state.interrupts, id, () => ({ ...open, reminder })) };
}
