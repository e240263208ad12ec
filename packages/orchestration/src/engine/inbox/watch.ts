import type { InboxState, Store } from "@agent/contracts";
import { every, sleep } from "../../core/time.ts";
import type { Entry } from "../../journal/draft.ts";
import type { Journal } from "../../journal/journal.ts";
import { interruptRows } from "../../journal/pages.ts";
import type { EngineContext } from "../context.ts";

export type Watching = {
  scope?: string;
  /** The ids of interrupts whose results are awaited. Any append to their sessions counts as a change. */
  follow?: readonly string[];
  signal: AbortSignal;
};

type Watcher = { scope?: string; sessions: Set<string>; onChange(): void };

/** How often the store is asked about what other processes have done, and the least time between two reports. */
const [pollMs, gatherMs] = [1_000, 200];

/** Tells its watchers when an interrupt has opened or closed, in this process or in any other on the store. */
export class InboxWatch {
  readonly #context: EngineContext;
  readonly #watchers = new Set<Watcher>();

  constructor(context: EngineContext) {
    this.#context = context;
  }

  onAppend({ session, state }: Journal, entries: readonly Entry[]): void {
    if (this.#watchers.size === 0) return;
    const isOfInterrupt = entries.some(({ event }) => /^interrupt\.(opened|answered|closed)$/.test(event?.type ?? ""));
    for (const { scope = state.scope, sessions, onChange } of this.#watchers)
      if ((isOfInterrupt && scope === state.scope) || sessions.has(session)) onChange();
  }

  /** Gives the state at once, and again after each change, until the signal aborts. A slow reader gets only the latest. */
  async *states({ scope, follow = [], signal }: Watching): AsyncGenerator<InboxState> {
    const { store, clock } = this.#context;
    const sessions = new Set<string>();
    for (const id of follow) {
      const row = await store.interrupt(id);
      if (row && (scope === undefined || row.scope === scope)) sessions.add(row.session);
    }
    let [isDue, hasChanged] = [true, true];
    let wake = (): void => {};
    const check = (): void => {
      isDue = true;
      wake();
    };
    const onChange = (): void => {
      hasChanged = true;
      check();
    };
    const watcher = { scope, sessions, onChange };
    this.#watchers.add(watcher);
    const stopPolling = every(clock, pollMs, check);
    signal.addEventListener("abort", check);
    try {
      for (let seen = ""; !signal.aborted; ) {
        if (!isDue) await new Promise<void>((resolve) => (wake = resolve));
        if (signal.aborted) return;
        this.#context.assertOpen();
        const isKnown = hasChanged;
        [isDue, hasChanged] = [false, false];
        const { open, version } = await summaryOf(store, scope, sessions);
        if (!isKnown && version === seen) continue;
        seen = version;
        yield { open };
        await sleep(clock, gatherMs);
      }
    } finally {
      this.#watchers.delete(watcher);
      stopPolling();
      signal.removeEventListener("abort", check);
    }
  }
}

/** `version` differs once an interrupt has opened or closed, or one of the sessions has grown. */
async function summaryOf(
  store: Store,
  scope: string | undefined,
  sessions: Iterable<string>,
): Promise<InboxState & { version: string }> {
  const { open, last } = await interruptsIn(store, scope);
  const lengths = [];
  for (const session of sessions) lengths.push((await store.head(session))?.seq);
  return { open, version: JSON.stringify([open, last, lengths]) };
}

/**
 * The count stays the same if one interrupt closes and another opens, but `last` does not. It is the id of the last to
 * close or, in a store that cannot tell, of the newest that is open.
 */
async function interruptsIn(store: Store, scope: string | undefined): Promise<{ open: number; last?: string }> {
  if (store.countInterrupts && store.closedInterrupts) {
    const [closed] = await store.closedInterrupts({ scope, limit: 1 });
    return { open: await store.countInterrupts({ scope }), last: closed?.id };
  }
  let [open, last] = [0, ""];
  for await (const { id } of interruptRows(store, { scope })) [open, last] = [open + 1, id];
  return { open, last };
}
