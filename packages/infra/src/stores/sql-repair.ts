import type { Repair, StoreProblem } from "@agent/contracts";
import type { SqlValue } from "./sqlite-connection.ts";

// The statements with which both SQL stores find and mend damage. `prefix` comes before each table's name.

export type Statement = [sql: string, ...values: SqlValue[]];
export type ProblemRecord = { session: string | null; message: string };

/** Gives a row if the run `$1` belongs to a session that exists and is not `$2`. */
export function takenQuery(prefix: string): string {
  return `SELECT 1 FROM ${prefix}runs JOIN ${prefix}sessions ON name = session WHERE runs.id = $1 AND session <> $2`;
}

export function repairStatements(prefix: string, session: string, repair: Repair): Statement[] {
  const { remove = {}, runs = [], interrupts = [] } = repair;
  const removal = (table: string): string => `DELETE FROM ${prefix}${table} WHERE id = $1 AND session = $2`;
  const upsert = (table: string, columns: string[], values: string): string =>
    `INSERT INTO ${prefix}${table} (id, session, scope, json, ${columns}) VALUES ($1, $2, $3, $4, ${values})
     ON CONFLICT (id) DO UPDATE
     SET ${["session", "scope", "json", ...columns].map((column) => `${column} = excluded.${column}`)}`;
  return [
    ...(remove.runs ?? []).map((id): Statement => [removal("runs"), id, session]),
    ...(remove.interrupts ?? []).map((id): Statement => [removal("interrupts"), id, session]),
    ...(remove.blobs ?? []).map((hash): Statement => [`DELETE FROM ${prefix}blobs WHERE hash = $1`, hash]),
    ...runs.map(
      ({ id, scope = null, user = null, json, status }): Statement => [
        upsert("runs", ["status", "user_id", "text_status"], "$5, $6, NULL"),
        id,
        session,
        scope,
        json,
        status,
        user,
      ],
    ),
    // The two drivers bind booleans differently, and both databases read TRUE and FALSE.
    ...interrupts.map(
      ({ id, scope = null, json, open }): Statement => [
        upsert("interrupts", ["open"], open ? "TRUE" : "FALSE"),
        id,
        session,
        scope,
        json,
      ],
    ),
  ];
}

/**
 * Queries for the rows whose session is missing, and is not being deleted. `sessionOfEvent` gives the id of an event's
 * session, and `isKept` is the condition that an index row is not about to be removed.
 */
export function orphanQueries(prefix: string, sessionOfEvent: string, isKept = "TRUE"): string[] {
  const rows = (table: string): string =>
    `SELECT DISTINCT session, 'It has rows in ${table}, and none in sessions.' AS message FROM ${prefix}${table}
     WHERE NOT EXISTS (SELECT 1 FROM ${prefix}sessions WHERE name = ${table}.session) AND ${isKept} LIMIT 100`;
  const events = `SELECT NULL AS session, 'The events of session number ' || owner || ' have no row in sessions.' AS message
    FROM (SELECT DISTINCT ${sessionOfEvent} AS owner FROM ${prefix}events) AS owners
    WHERE NOT EXISTS (SELECT 1 FROM ${prefix}sessions WHERE id = owner)
      AND owner NOT IN (SELECT session FROM ${prefix}deletions) LIMIT 100`;
  return [rows("runs"), rows("interrupts"), events];
}

export function toProblem({ session, message }: ProblemRecord): StoreProblem {
  return { ...(session !== null && { session }), message };
}
