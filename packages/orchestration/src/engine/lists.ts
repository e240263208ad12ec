import {
  type Interrupt,
  type InterruptRow,
  noSuchPage,
  type Page,
  type RowQuery,
  type RunInfo,
  type RunRow,
  type SessionInfo,
  type SessionRow,
  type Store,
  warnOnce,
} from "@agent/contracts";
import { type Holder, pageWithBytes } from "../features/attachments/load.ts";
import { missingRows, type OnDamage, unlessDamaged } from "../journal/damage.ts";
import { interruptRecordOf, recordOf } from "../journal/index-rows.ts";
import { interruptRows, runRows, sessionRows } from "../journal/pages.ts";
import { hadAgent } from "../journal/row-agents.ts";
import type { EngineContext } from "./context.ts";
import { type InboxQuery, matcherOf } from "./inbox/filter.ts";
import { isNote } from "./notes.ts";
import { infoOf } from "./run-handle.ts";
import { type Listing, type RunFilter, RunSearch } from "./search/run-search.ts";
import type { Sessions } from "./sessions.ts";

export type RunQuery = RowQuery & Omit<RunFilter, "expected"> & { agent?: string };

/** A page ends early once its rows hold `longest` characters, or once `mostSearched` rows have been looked at. */
export type PageBounds = { longest: number; mostSearched: number };

const unbounded: PageBounds = { longest: Infinity, mostSearched: Infinity };

/** How long the log stays quiet about a damaged session that it has named, since every list would name it again. */
const quietMs = 60_000;

/**
 * Lists runs, interrupts and sessions. A list keeps in memory only what it returns. It leaves out what is damaged, and
 * names that session in the log.
 */
export class Lists {
  readonly search: RunSearch;
  readonly #context: EngineContext;
  readonly #sessions: Sessions;
  readonly #warn = warnOnce();
  #named = { sessions: new Set<string>(), since: 0 };

  constructor(context: EngineContext, sessions: Sessions) {
    this.#context = context;
    this.#sessions = sessions;
    this.search = new RunSearch(context, this.onDamage);
  }

  readonly onDamage: OnDamage = (session, error) => {
    const { clock, logger, report } = this.#context;
    if (Math.abs(clock.now() - this.#named.since) > quietMs) this.#named = { sessions: new Set(), since: clock.now() };
    if (this.#named.sessions.has(session)) return;
    this.#named.sessions.add(session);
    if (logger) report("a damaged session was left out", { session, error: error.message });
    else this.#warn(`Session "${session}" is damaged, and was left out. ${error.message}`);
  };

  /** The store has no index by agent, so that filter is applied to the rows as they are read. */
  async runs({ limit, agent, ...filter }: RunQuery, bounds = unbounded): Promise<Page<RunInfo>> {
    const { rows, matches } = await this.#listing({ ...filter, expected: limit + 1 });
    return this.page(rows, limit, bounds, {
      isWanted: async (row) =>
        (agent === undefined || (await hadAgent(this.#context.store, recordOf(row), agent))) &&
        (matches?.(row) ?? true),
      itemOf: (row) => this.#infoOf(row),
    });
  }

  /** The runs one at a time, for a caller that keeps little of each and shows no attachment. With `isStrict`, a damaged one is an error. */
  async *eachRun(filter: RunFilter, { isStrict = false } = {}): AsyncGenerator<RunInfo> {
    const { rows, matches } = await this.#listing(filter);
    for await (const row of rows) {
      const read = async (): Promise<RunInfo | undefined> =>
        !matches || (await matches(row)) ? this.#infoOf(row) : undefined;
      const info = await (isStrict ? read() : unlessDamaged(row.session, this.onDamage, read));
      if (info) yield info;
    }
  }

  async interrupts(query: InboxQuery, bounds = unbounded): Promise<Page<Interrupt>> {
    const { limit, session, scope, user, after } = query;
    const store = this.#store();
    if (after !== undefined && !(await store.interrupt(after))) throw noSuchPage("interrupt", after);
    return this.page(interruptRows(store, { session, scope, user, after, expected: limit + 1 }), limit, bounds, {
      isWanted: await matcherOf(store, this, query),
      itemOf: (row) => interruptRecordOf(row).interrupt,
    });
  }

  async sessions({ limit, ...filter }: Omit<RowQuery, "session">): Promise<SessionInfo[]> {
    const [store, { after }] = [this.#store(), filter];
    if (after !== undefined && !(await store.head(after))) throw noSuchPage("session", after);
    const infos: SessionInfo[] = [];
    for await (const row of sessionRows(store, { ...filter, expected: limit })) {
      if (isNote(row.session)) continue;
      const info = await unlessDamaged(row.session, this.onDamage, () => sessionInfo(store, row));
      if (info && infos.push(info) === limit) break;
    }
    return infos;
  }

  async #listing(filter: RunFilter): Promise<Listing> {
    const [store, { after }] = [this.#store(), filter];
    if (after !== undefined && !(await store.run(after))) throw noSuchPage("run", after);
    return this.search.list(filter);
  }

  #infoOf(row: RunRow): Promise<RunInfo> {
    return infoOf(this.#context.store, row, this.#sessions.willBeDriven(row.session));
  }

  /** A page of the rows that are wanted, as items. A row that is damaged, or that gives no item, is left out. */
  async page<Row extends RunRow | InterruptRow, Item>(
    rows: AsyncIterable<Row>,
    limit: number,
    { longest, mostSearched }: PageBounds = unbounded,
    {
      isWanted = () => true,
      itemOf,
    }: { isWanted?(row: Row): boolean | Promise<boolean>; itemOf(row: Row): Item | Promise<Item | undefined> },
  ): Promise<Page<Item>> {
    const items: Item[] = [];
    const holders: Holder[] = [];
    const ending = async (nextCursor: string | null): Promise<Page<Item>> => ({
      items: await pageWithBytes(this.#context.store, items, (_, at) => holders[at] as Holder),
      nextCursor,
    });
    let [length, searched] = [0, 0];
    let lastId: string | null = null;
    for await (const row of rows) {
      if (await unlessDamaged(row.session, this.onDamage, () => isWanted(row))) {
        if (items.length === limit || length >= longest) return ending(lastId);
        const item = await unlessDamaged(row.session, this.onDamage, () => itemOf(row));
        if (item) {
          items.push(item);
          holders.push({ session: row.session, scope: row.scope });
          [length, lastId] = [length + row.json.length, row.id];
        }
      }
      if (++searched >= Math.max(mostSearched, limit + 1)) return ending(row.id);
    }
    return ending(null);
  }

  #store(): Store {
    this.#context.assertOpen();
    return this.#context.store;
  }
}

/**
 * A session as its latest run describes it. Consolidations are passed over, since they are no part of the conversation.
 * Undefined if the session has just been deleted.
 */
async function sessionInfo(store: Store, { session, scope, updatedAt }: SessionRow): Promise<SessionInfo | undefined> {
  for await (const row of runRows(store, { session, expected: 1 })) {
    const { info, consolidates, owner: user } = recordOf(row);
    const { agent, title, status } = info;
    if (!consolidates)
      return { session, scope, user, agent, title, status, updatedAt: new Date(updatedAt).toISOString() };
  }
  if (await store.head(session)) throw missingRows(session);
  return undefined;
}
