import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { type Clock, type Interrupt, messageOf } from "@agent/contracts";
import { findInterrupt } from "../core/lookups.ts";
import { waitAtMost } from "../core/time.ts";
import { reminderOf } from "../features/reminders/reminders.ts";
import type { Entry } from "../journal/draft.ts";
import type { Journal } from "../journal/journal.ts";
import type { Report } from "./context.ts";
import type { Sessions } from "./sessions.ts";

export type InterruptHook = (interrupt: Interrupt) => unknown;

/** How long closing waits for hooks. One that is cut off is called again by a later process. */
const closingMs = 10_000;

/** Tells the application of each interrupt, at least once: the journal keeps a reminder until the hook has returned. */
export class Announcer {
  readonly #hook: InterruptHook;
  readonly #sessions: Sessions;
  readonly #report: Report;
  readonly #calls = new Set<Promise<void>>();

  constructor(hook: InterruptHook, sessions: Sessions, report: Report) {
    this.#hook = hook;
    this.#sessions = sessions;
    this.#report = report;
  }

  /** Calls the hook for each interrupt that these entries open or remind of. */
  onAppend({ state }: Journal, appended: readonly Entry[]): void {
    for (const { event } of appended) {
      if (event?.type !== "interrupt.opened" && event?.type !== "interrupt.reminded") continue;
      if (event.type === "interrupt.opened" && event.remindAt === undefined) continue;
      const open = findInterrupt(state, event.type === "interrupt.opened" ? event.interrupt.id : event.interrupt);
      if (!open) continue;
      const call = this.#announce(open.interrupt).finally(() => this.#calls.delete(call));
      this.#calls.add(call);
    }
  }

  async close(clock: Clock): Promise<void> {
    await waitAtMost(clock, closingMs, Promise.all(this.#calls));
  }

  async #announce(interrupt: Interrupt): Promise<void> {
    const { id, session, runId: run } = interrupt;
    try {
      // The hook is not called from inside the append, which a slow hook would hold up.
      await yieldToEventLoop();
      await this.#hook(structuredClone(interrupt));
      await this.#sessions.use(session, (journal) =>
        journal.commit((draft) => {
          if (reminderOf(draft.state, id)) draft.add({ type: "interrupt.announced", run, interrupt: id });
        }),
      );
    } catch (error) {
      this.#report("onInterrupt failed", { session, runId: run, interruptId: id, error: messageOf(error) });
    }
  }
}
