import type { Interrupt, Page, RunInfo, SessionInfo } from "@agent/contracts";
import type { ChatView } from "./chat-view.ts";
import type { Named } from "./named.ts";

type Paging = { limit: number; after?: string };

/** The most rows that one list can hold. */
const mostRows = 10_000;

/**
 * The lists of a customer, who reaches only the sessions that its user owns in exactly its scope. A cursor is always the
 * id of an item that the customer was shown.
 */
export class OwnLists {
  readonly #hosted: Named;
  readonly #view: ChatView;
  readonly #owner: { scope?: string; user?: string };
  readonly #owns: (session: string) => Promise<boolean>;

  constructor(
    hosted: Named,
    view: ChatView,
    owner: { scope?: string; user?: string },
    owns: (session: string) => Promise<boolean>,
  ) {
    this.#hosted = hosted;
    this.#view = view;
    this.#owner = owner;
    this.#owns = owns;
  }

  /** The user's own runs, or with `session` all of that session's. */
  async runs({ limit, ...query }: Parameters<Named["runPage"]>[0] & Paging): Promise<Page<RunInfo>> {
    const { scope, user } = this.#owner;
    const { session, user: asked = session === undefined ? user : undefined } = query;
    const isOwn = session === undefined ? asked === user : await this.#owns(session);
    if (!isOwn) return { items: [], nextCursor: null };
    const read = (most: number): Promise<Page<RunInfo>> =>
      this.#hosted.runPage({ ...query, scope, user: asked, limit: most });
    const page = await keptPage(
      read,
      (runs) => this.#ownAmong(runs),
      limit,
      ({ runId }) => runId,
    );
    return { ...page, items: page.items.map((info) => this.#view.info(info)) };
  }

  async sessions({ limit, after, user }: Paging & { user?: string }): Promise<Page<SessionInfo>> {
    if (user !== undefined && user !== this.#owner.user) return { items: [], nextCursor: null };
    const read = async (most: number): Promise<Page<SessionInfo>> => {
      const items = await this.#hosted.runtime.sessions({ ...this.#owner, after, limit: most });
      return { items, nextCursor: items[most - 1]?.session ?? null };
    };
    const inScope = (all: SessionInfo[]): SessionInfo[] => all.filter(({ scope }) => scope === this.#owner.scope);
    const page = await keptPage(read, inScope, limit, ({ session }) => session);
    return { ...page, items: page.items.map((info) => this.#view.session(info)) };
  }

  /** They are taken from the unfinished runs, since a store finds a user's runs faster than a user's interrupts. */
  async interrupts({
    limit,
    after,
    session,
  }: {
    limit: number;
    after?: Interrupt;
    session?: string;
  }): Promise<Page<Interrupt>> {
    const whose = session === undefined ? this.#owner : { scope: this.#owner.scope, session };
    const runs: RunInfo[] = [];
    if (session === undefined || (await this.#owns(session)))
      for (const status of ["running", "paused"] as const)
        runs.push(...(await this.#hosted.briefRuns({ ...whose, status, limit: mostRows })));
    // The cursor may have been answered since, so the page is placed by its run first.
    const since = after ? (await (await this.#hosted.runtime.get(after.rootRunId)).info()).createdAt : "";
    const later = (await this.#ownAmong(runs)).filter(({ createdAt }) => createdAt >= since);
    const oldestFirst = later.reverse().sort((a, b) => a.createdAt.localeCompare(b.createdAt));
    const open = oldestFirst.flatMap((info) => this.#view.info(info).interrupts);
    const start = open.findIndex(({ id }) => id === after?.id) + 1;
    return pageOf(open.slice(start), limit, ({ id }) => id);
  }

  async #ownAmong(runs: RunInfo[]): Promise<RunInfo[]> {
    const inScope = runs.filter((run) => run.scope === this.#owner.scope && !run.consolidates);
    const owned = new Set<string>();
    for (const session of new Set(inScope.map(({ session }) => session)))
      if (await this.#owns(session)) owned.add(session);
    return inScope.filter(({ session }) => owned.has(session));
  }
}

/** Makes a page from items that were read with a limit of one more, which shows whether there is a next page. */
export function pageOf<Item>(read: Item[], limit: number, idOf: (item: Item) => string): Page<Item> {
  const last = read.length > limit ? read[limit - 1] : undefined;
  return { items: read.slice(0, limit), nextCursor: last === undefined ? null : idOf(last) };
}

/** A page of the items that `keep` keeps. Few are ever dropped, so it simply reads a longer list if it has too few. */
async function keptPage<Item>(
  read: (most: number) => Promise<Page<Item>>,
  keep: (items: Item[]) => Item[] | Promise<Item[]>,
  limit: number,
  idOf: (item: Item) => string,
): Promise<Page<Item>> {
  for (let most = limit + 1; ; most = Math.min(most * 4, mostRows)) {
    const { items, nextCursor } = await read(most);
    const kept = await keep(items);
    if (kept.length > limit || nextCursor === null) return pageOf(kept, limit, idOf);
    const last = kept.at(-1);
    const isLongest = most === mostRows || (last !== undefined && items.length < most);
    if (isLongest) return { items: kept, nextCursor: last === undefined ? null : idOf(last) };
  }
}
