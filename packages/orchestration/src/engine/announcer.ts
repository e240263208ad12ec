import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { type Clock, type Interrupt, messageOf, type Store } from "@agent/contracts";
import { findInterrupt, findRun } from "../core/lookups.ts";
import { waitAtMost } from "../core/time.ts";
import type { AsyncContexts } from "../driver/async-contexts.ts";
import { withBytes } from "../features/attachments/load.ts";
import { reminderOf } from "../features/reminders/reminders.ts";
import type { Entry } from "../journal/draft.ts";
import type { Journal } from "../journal/journal.ts";
import type { EngineContext, Report } from "./context.ts";
import type { Sessions } from "./sessions.ts";

/** The application's `onInterrupt`. */
export type InterruptHook = (interrupt: Interrupt) => unknown;

/** How long closing waits for running hooks. A later process calls the hook again for any call that was cut off. */
const closingMs = 10_000;

/**
 * Calls the application's `onInterrupt` hook at least once for each interrupt. The journal keeps a reminder until the
 * hook has returned, so a crash or a failing hook leads to another call.
 */
export class Announcer {
  readonly #hook: InterruptHook;
  readonly #sessions: Sessions;
  readonly #store: Store;
  readonly #report: Report;
  readonly #calls = new Set<Promise<void>>();

  constructor(hook: InterruptHook, sessions: Sessions, { store, report }: EngineContext) {
    this.#store = store;
    this.#hook = hook;
    this.#sessions = sessions;
    this.#report = report;
  }

  /** Calls the hook for each interrupt that these entries open, or whose reminder they record. */
  onAppend({ state }: Journal, appended: readonly Entry[], asyncContexts: AsyncContexts): void {
    for (const { event } of appended) {
      if (event?.type !== "interrupt.opened" && event?.type !== "interrupt.reminded") continue;
      if (event.type === "interrupt.opened" && event.remindAt === undefined) continue;
      const open = findInterrupt(state, event.type === "interrupt.opened" ? event.interrupt.id : event.interrupt);
      if (!open) continue;
      const inContext = asyncContexts.of(findRun(state, event.run));
      const call = inContext(() => this.#announce(open.interrupt, state.scope)).finally(() => this.#calls.delete(call));
      this.#calls.add(call);
    }
  }

  async close(clock: Clock): Promise<void> {
    await waitAtMost(clock, closingMs, Promise.all(this.#calls));
  }

  async #announce(interrupt: Interrupt, scope: string | undefined): Promise<void> {
    const { id, session, runId: run } = interrupt;
    try {
      // Yield first, so that a slow hook does not hold up the append that opened the interrupt.
      await yieldToEventLoop();
      await this.#hook(await withBytes(this.#store, { session, scope }, structuredClone(interrupt)));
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
