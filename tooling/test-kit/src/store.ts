import type { Clock, DueSession, InterruptRow, RowQuery, RunRow, Snapshot, Store } from "@agent/contracts";

type Session = {
  events: string[];
  blobs: Map<string, string>;
  dueAt: number | null;
  updatedAt: number;
  scope?: string;
  snapshot?: Snapshot;
  lease?: { epoch: number; until: number };
};

/** A store in memory whose leases run on `clock`. Several engines can share it. */
export function fakeStore(clock: Pick<Clock, "now">): Store {
  const sessions = new Map<string, Session>();
  const runs = new Map<string, RunRow>();
  const interrupts = new Map<string, InterruptRow>();
  const closings = new Set<string>();
  let epochs = 0;
  const isLeased = ({ lease }: Session): boolean => lease !== undefined && lease.until > clock.now();
  const heldWith = (name: string, epoch: number): Session | undefined =>
    sessions.get(name)?.lease?.epoch === epoch ? sessions.get(name) : undefined;
  const hasWork = (name: string): boolean =>
    [...runs.values()].some(({ session, status }) => session === name && /^(queued|running)$/.test(status));
  const allDue = (until: number): DueSession[] =>
    [...sessions].flatMap(([session, one]) => {
      const { scope, events, dueAt } = one;
      if (dueAt === null || isLeased(one)) return [];
      if (dueAt > until && !(dueAt > until + 2_000 && hasWork(session))) return [];
      return [{ session, ...(scope !== undefined && { scope }), seq: events.length, dueAt }];
    });

  return {
    async append(name, batch) {
      const fresh = { events: [], blobs: new Map(), dueAt: null, updatedAt: 0, scope: batch.runs?.[0]?.scope };
      const session: Session = sessions.get(name) ?? fresh;
      if (batch.epoch !== undefined && !heldWith(name, batch.epoch)) return "fenced";
      if (batch.expectedSeq !== session.events.length) return "moved";
      if (batch.runs?.some(({ id }) => runs.has(id) && runs.get(id)?.session !== name)) return "taken";
      sessions.set(name, Object.assign(session, { dueAt: batch.dueAt, updatedAt: clock.now() }));
      session.events.push(...batch.events);
      for (const { hash, text } of batch.blobs ?? []) session.blobs.set(hash, text);
      for (const row of batch.runs ?? []) runs.set(row.id, row);
      for (const row of batch.interrupts ?? []) interrupts.set(row.id, row);
      for (const { id, open } of batch.interrupts ?? []) if (!open) closings.add(id);
      return "stored";
    },
    read: async (name, after, limit = Infinity) => (sessions.get(name)?.events ?? []).slice(after, after + limit),
    async head(name) {
      const session = sessions.get(name);
      return session && { seq: session.events.length, dueAt: session.dueAt, leased: isLeased(session) };
    },
    due: async ({ until, after, scope, limit }) =>
      allDue(until)
        .filter((one) => (scope === undefined || (one.scope ?? null) === scope) && (!after || dueOrder(after, one) < 0))
        .sort(dueOrder)
        .slice(0, limit),
    dueScopes: async (until) => [...new Set(allDue(until).map(({ scope }) => scope ?? null))],

    async acquire(name, ttlMs) {
      const session = sessions.get(name);
      if (!session || isLeased(session)) return undefined;
      session.lease = { epoch: ++epochs, until: clock.now() + ttlMs };
      return epochs;
    },
    async renew(name, epoch, ttlMs) {
      const session = heldWith(name, epoch);
      if (session) session.lease = { epoch, until: clock.now() + ttlMs };
      return session?.events.length;
    },
    async release(name, epoch, expectedSeq) {
      const session = heldWith(name, epoch);
      if (!session) return "fenced";
      if (hasMoved(session, expectedSeq)) return "moved";
      session.lease = undefined;
      return "released";
    },

    blob: async (hash) => [...sessions.values()].find(({ blobs }) => blobs.has(hash))?.blobs.get(hash),
    snapshot: async (name) => sessions.get(name)?.snapshot,
    saveSnapshot: async (name, snapshot) => void Object.assign(sessions.get(name) ?? {}, { snapshot }),

    run: async (id) => runs.get(id),
    runs: async ({ status, ...query }) =>
      page([...runs.values()].reverse(), "id", query, (row) => row.status === (status ?? row.status)),
    interrupt: async (id) => interrupts.get(id),
    interrupts: async (query) => page([...interrupts.values()], "id", query, ({ open }) => open),
    closedInterrupts: async (query) =>
      page([...closings].flatMap((id) => interrupts.get(id) ?? []).reverse(), "id", query, ({ open }) => !open),
    countInterrupts: async ({ scope }) =>
      page([...interrupts.values()], "id", { scope, limit: Infinity }, ({ open }) => open).length,
    async count(what) {
      if (what === "interrupts") return [...interrupts.values()].filter(({ open }) => open).length;
      return [...runs.values()].filter(({ status }) => status === what).length;
    },
    async countByScope() {
      const scopes = [...runs.values()]
        .filter(({ status }) => /^(queued|running)$/.test(status))
        .map((row) => row.scope);
      return [...new Set(scopes)].map((scope) => ({
        ...(scope !== undefined && { scope }),
        count: scopes.filter((one) => one === scope).length,
      }));
    },

    async sessions({ updatedBefore = Infinity, ...query }) {
      const rows = [...sessions].map(([session, { scope, events, updatedAt }]) => ({
        session,
        seq: events.length,
        updatedAt,
        ...(scope !== undefined && { scope }),
      }));
      return page(rows.reverse(), "session", query, ({ updatedAt }) => updatedAt < updatedBefore);
    },
    async deleteSession(name, expectedSeq) {
      const session = sessions.get(name);
      if (!session) return "missing";
      if (isLeased(session)) return "leased";
      if (hasMoved(session, expectedSeq)) return "moved";
      sessions.delete(name);
      for (const rows of [runs, interrupts])
        for (const row of rows.values()) if (row.session === name) rows.delete(row.id);
      return "deleted";
    },
    async close() {},
  };
}

function dueOrder(a: DueSession, b: DueSession): number {
  return a.dueAt - b.dueAt || a.session.localeCompare(b.session);
}

function hasMoved({ events }: Session, expectedSeq = events.length): boolean {
  return events.length !== expectedSeq;
}

/** `key` is the field by which the query's `after` names a row. */
function page<Row extends { session: string; scope?: string }>(
  rows: Row[],
  key: keyof Row,
  { session, scope, after, limit }: RowQuery,
  isWanted: (row: Row) => boolean,
): Row[] {
  const last = rows.findIndex((row) => row[key] === after);
  if (after !== undefined && last === -1) return [];
  return rows
    .slice(last + 1)
    .filter((row) => row.session === (session ?? row.session) && row.scope === (scope ?? row.scope) && isWanted(row))
    .slice(0, limit);
}
