import type { DueSession, Store } from "@agent/contracts";
import type { LeaseWatch } from "./lease-watch.ts";
import type { Dialect } from "./sql-lookups.ts";

type DueRecord = { name: string; scope: string | null; seq: number; due_at: number };

/**
 * A session with a queued or running run is due from the time when that was queued. If that time is further ahead than
 * this, it came from a clock that was ahead of the caller's, and the session is due at once.
 */
export const mostAheadMs = 2_000;

/** A sweep makes many queries, and the search for what a clock's jump has left behind is made once for all of them. */
const searchEveryMs = 900;

const unfinished = "('queued', 'running')";

/** The methods of a SQL store that find the sessions that are due and not leased. */
export function sqlDue(dialect: Dialect, leases: LeaseWatch): Pick<Store, "due" | "dueScopes"> {
  const { get, all, prefix, heads, now, statusInSession } = dialect;
  const hasWork = `EXISTS (SELECT 1 FROM ${prefix}runs WHERE session = name AND ${statusInSession} IN ${unfinished})`;
  let searchedAt = -Infinity;
  let isAnyAhead = false;

  /** The condition that a session is due by the time `$1`. The short form is much quicker, and nearly always enough. */
  function isDue(): string {
    if (!isAnyAhead) return "due_at <= $1";
    return `due_at IS NOT NULL AND (due_at <= $1 OR (due_at > $1 + ${mostAheadMs} AND ${hasWork}))`;
  }

  /** Whether a session that has work is due after `time`. Either side of that join can be large, so it starts from the other. */
  async function hasWorkAfter(time: number): Promise<boolean> {
    const later = `SELECT 1 FROM ${prefix}sessions WHERE due_at > $1`;
    const areMany = await get(`${later} LIMIT 1 OFFSET 2000`, time);
    const fromRuns = `name IN (SELECT session FROM ${prefix}runs WHERE status IN ${unfinished})`;
    return (await get(`${later} AND ${areMany ? fromRuns : hasWork} LIMIT 1`, time)) !== undefined;
  }

  async function isDueAndFree(until: number): Promise<string> {
    if (performance.now() - searchedAt >= searchEveryMs) {
      isAnyAhead = await hasWorkAfter(Math.floor(until) + mostAheadMs);
      await leases.noticeWhere(isDue(), Math.floor(until));
      searchedAt = performance.now();
    }
    return `${isDue()} AND lease_until <= ${now}`;
  }

  return {
    async due({ until, after, scope, limit }) {
      const ofScope = scope === undefined ? "TRUE" : `scope ${scope === null ? "IS NULL" : "= $4"}`;
      const values = [
        Math.floor(until),
        after?.dueAt ?? -1,
        after?.session ?? "",
        ...(typeof scope === "string" ? [scope] : []),
      ];
      const records = await all<DueRecord>(
        `SELECT name, scope, seq, due_at FROM ${prefix}${heads}
         WHERE ${await isDueAndFree(until)} AND (due_at, name) > ($2, $3) AND ${ofScope}
         ORDER BY due_at, name LIMIT $${values.length + 1}`,
        ...values,
        limit,
      );
      return records.map(toDueSession);
    },
    async dueScopes(until) {
      const sql = `SELECT DISTINCT scope FROM ${prefix}sessions WHERE ${await isDueAndFree(until)}`;
      return (await all<{ scope: string | null }>(sql, Math.floor(until))).map(({ scope }) => scope);
    },
  };
}

function toDueSession({ name, scope, seq, due_at }: DueRecord): DueSession {
  return { session: name, ...(scope !== null && { scope }), seq, dueAt: due_at };
}
