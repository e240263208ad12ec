import type {
  DueSession,
  InterruptRow,
  RowQuery,
  RunRow,
  RunText,
  SessionRow,
  Snapshot,
  Store,
} from "@agent/contracts";
import { mostAheadMs } from "./sql-due.ts";
import { type Connection, inMemory } from "./sqlite-connection.ts";
import { openDatabase } from "./sqlite-schema.ts";

type Session = {
  events: string[];
  scope?: string;
  user?: string;
  updatedAt: number;
  dueAt: number | null;
  epoch: number;
  /** By `performance.now`, which does not jump when the clock is set. */
  leaseUntil: number;
  snapshot?: Snapshot;
  blobs: Set<string>;
  runs: Set<string>;
  interrupts: Set<string>;
};

/** A store that lives as long as the object does. Several runtimes can share one, and `close` keeps its content. */
export function memoryStore(): Store {
  const sessions = new Map<string, Session>();
  const blobs = new Map<string, { text: string; users: number }>();
  const runs = new Map<string, RunRow>();
  const texts = new Map<string, RunText>();
  const interrupts = new Map<string, InterruptRow>();
  /** The ids of the closed interrupts, in the order of their closing. */
  const closings = new Set<string>();
  let lastEpoch = 0;
  let memories: Promise<Connection> | undefined;

  const hasWork = (session: Session): boolean =>
    [...session.runs].some((id) => /^(queued|running)$/.test(runs.get(id)?.status ?? ""));

  function allDue(until: number): DueSession[] {
    const found: DueSession[] = [];
    for (const [name, session] of sessions) {
      const { dueAt, scope } = session;
      if (dueAt !== null && (dueAt <= until || (dueAt > until + mostAheadMs && hasWork(session))) && !isLeased(session))
        found.push({ session: name, ...(scope !== undefined && { scope }), seq: session.events.length, dueAt });
    }
    return found;
  }

  return {
    async append(name, batch) {
      const session = sessions.get(name) ?? emptySession();
      if (batch.epoch !== undefined && batch.epoch !== session.epoch) return "fenced";
      if (batch.expectedSeq !== session.events.length) return "moved";
      if (batch.runs?.some((row) => (runs.get(row.id)?.session ?? name) !== name)) return "taken";

      if (!sessions.has(name)) {
        session.scope = batch.runs?.[0]?.scope;
        session.user = batch.runs?.[0]?.user;
      }
      sessions.set(name, session);
      session.updatedAt = Date.now();
      for (const event of batch.events) session.events.push(event);
      session.dueAt = batch.dueAt;
      for (const { hash, text } of batch.blobs ?? []) {
        if (session.blobs.has(hash)) continue;
        session.blobs.add(hash);
        blobs.set(hash, { text, users: (blobs.get(hash)?.users ?? 0) + 1 });
      }
      for (const row of batch.runs ?? []) {
        runs.set(row.id, row);
        texts.delete(row.id);
        session.runs.add(row.id);
      }
      for (const text of batch.texts ?? []) texts.set(text.id, text);
      for (const row of batch.interrupts ?? []) {
        interrupts.set(row.id, row);
        session.interrupts.add(row.id);
        if (!row.open) closings.add(row.id);
      }
      return "stored";
    },
    read: async (name, after, limit = Infinity) => sessions.get(name)?.events.slice(after, after + limit) ?? [],
    async head(name) {
      const session = sessions.get(name);
      return session && { seq: session.events.length, dueAt: session.dueAt, leased: isLeased(session) };
    },
    async due({ until, after, scope, limit }) {
      return allDue(until)
        .filter((one) => scope === undefined || (one.scope ?? null) === scope)
        .filter((one) => !after || byDueTime(one, after) > 0)
        .sort(byDueTime)
        .slice(0, limit);
    },
    dueScopes: async (until) => [...new Set(allDue(until).map(({ scope }) => scope ?? null))],

    async acquire(name, ttlMs) {
      const session = sessions.get(name);
      if (!session || isLeased(session)) return undefined;
      session.epoch = ++lastEpoch;
      session.leaseUntil = performance.now() + ttlMs;
      return session.epoch;
    },
    async renew(name, epoch, ttlMs) {
      const session = sessions.get(name);
      if (session?.epoch !== epoch) return undefined;
      session.leaseUntil = performance.now() + ttlMs;
      return session.events.length;
    },
    async release(name, epoch, expectedSeq) {
      const session = sessions.get(name);
      if (session?.epoch !== epoch) return "fenced";
      if (expectedSeq !== undefined && expectedSeq !== session.events.length) return "moved";
      session.epoch = 0;
      session.leaseUntil = 0;
      return "released";
    },

    blob: async (hash) => blobs.get(hash)?.text,
    snapshot: async (name) => sessions.get(name)?.snapshot,
    async saveSnapshot(name, snapshot) {
      const session = sessions.get(name);
      if (session) session.snapshot = snapshot;
    },

    run: async (id) => runs.get(id),
    runs: async (query) =>
      page([...runs.values()].reverse(), query, (row) => query.status === undefined || row.status === query.status),
    searchRuns: async ({ terms, since = -Infinity, until = Infinity, ...query }) =>
      page([...runs.values()].reverse(), query, ({ id, status }) => {
        const found = texts.get(id);
        if (!found || found.createdAt < since || found.createdAt >= until) return false;
        return status === (query.status ?? status) && terms.every((term) => found.text.includes(term));
      }),
    runsWithoutText: async (query) =>
      texts.size === runs.size ? [] : page([...runs.values()].reverse(), query, ({ id }) => !texts.has(id)),
    async saveTexts(given) {
      for (const { json, ...text } of given) if (runs.get(text.id)?.json === json) texts.set(text.id, text);
    },
    interrupt: async (id) => interrupts.get(id),
    interrupts: async (query) => page([...interrupts.values()], query, (row) => row.open),
    async closedInterrupts(query) {
      const rows = [...closings].flatMap((id) => interrupts.get(id) ?? []);
      return page(rows.reverse(), query, (row) => !row.open);
    },
    countInterrupts: async ({ scope }) =>
      page([...interrupts.values()], { scope, limit: Infinity }, (row) => row.open).length,
    count: async (what) =>
      what === "interrupts"
        ? [...interrupts.values()].filter((row) => row.open).length
        : [...runs.values()].filter((row) => row.status === what).length,
    async countByScope() {
      const counts = new Map<string | undefined, number>();
      for (const { scope, status } of runs.values())
        if (status === "queued" || status === "running") counts.set(scope, (counts.get(scope) ?? 0) + 1);
      return [...counts].map(([scope, count]) => ({ ...(scope !== undefined && { scope }), count }));
    },

    async sessions({ updatedBefore = Infinity, ...query }) {
      const rows = [...sessions].map(([name, session]) => toSessionRow(name, session));
      return page(rows.reverse(), query, (row) => row.updatedAt < updatedBefore);
    },
    async deleteSession(name, expectedSeq) {
      const session = sessions.get(name);
      if (!session) return "missing";
      if (isLeased(session)) return "leased";
      if (expectedSeq !== undefined && expectedSeq !== session.events.length) return "moved";
      sessions.delete(name);
      for (const id of session.runs) {
        runs.delete(id);
        texts.delete(id);
      }
      for (const id of session.interrupts) {
        interrupts.delete(id);
        closings.delete(id);
      }
      for (const hash of session.blobs) {
        const blob = blobs.get(hash);
        if (blob && --blob.users === 0) blobs.delete(hash);
      }
      return "deleted";
    },
    async memory(settings) {
      // Long-term memory uses an in-memory SQLite database, so that full-text search need not be written a second time.
      const { sqliteMemory } = await import("../memory/sqlite-memory.ts");
      memories ??= openDatabase(inMemory);
      return sqliteMemory(await memories, settings);
    },
    async close() {},
  };
}

function emptySession(): Session {
  return {
    events: [],
    updatedAt: 0,
    dueAt: null,
    epoch: 0,
    leaseUntil: 0,
    blobs: new Set(),
    runs: new Set(),
    interrupts: new Set(),
  };
}

function toSessionRow(name: string, { events, updatedAt, scope, user }: Session): SessionRow {
  return {
    session: name,
    seq: events.length,
    updatedAt,
    ...(scope !== undefined && { scope }),
    ...(user !== undefined && { user }),
  };
}

function isLeased(session: Session): boolean {
  return session.leaseUntil > performance.now();
}

function byDueTime(a: DueSession, b: DueSession): number {
  return a.dueAt - b.dueAt || Number(a.session > b.session) - Number(a.session < b.session);
}

/** A run or an interrupt is named by its id. A session's row has no id, and is named by `session`. */
type Listed = { id?: string; session: string; scope?: string; user?: string };

function page<Row extends Listed>(rows: Row[], query: RowQuery, keep: (row: Row) => boolean): Row[] {
  const start = query.after === undefined ? 0 : rows.findIndex((row) => (row.id ?? row.session) === query.after) + 1;
  if (query.after !== undefined && start === 0) return [];
  const { session, scope, user, limit } = query;
  const found: Row[] = [];
  for (const row of rows.slice(start)) {
    if (found.length === limit) break;
    const isInPlace =
      row.session === (session ?? row.session) && row.scope === (scope ?? row.scope) && row.user === (user ?? row.user);
    if (isInPlace && keep(row)) found.push(row);
  }
  return found;
}
