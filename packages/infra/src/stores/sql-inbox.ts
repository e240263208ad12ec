import type { Store } from "@agent/contracts";
import { conditions } from "./conditions.ts";
import { type Dialect, type InterruptRecord, toInterruptRow } from "./sql-lookups.ts";
import { rowsWithin } from "./stored-text.ts";

/**
 * The methods of a SQL store that count the open interrupts and list the closed ones. A trigger numbers each closing in
 * `closed_n`. That is 0 for interrupts that closed under an earlier schema, which come last, the newest first.
 */
export function sqlInbox(dialect: Dialect): Pick<Store, "closedInterrupts" | "countInterrupts"> {
  const { get, all, isOpen, isClosed } = dialect;
  const table = `${dialect.prefix}interrupts`;
  return {
    async closedInterrupts({ session, scope, after, limit, maxBytes }) {
      const [where, values] = conditions({
        "session = ?": session,
        "scope = ?": scope,
        [`(closed_n, n) < (SELECT closed_n, n FROM ${table} WHERE id = ?)`]: after,
      });
      const page = `FROM ${table} WHERE ${isClosed} AND ${where} ORDER BY closed_n DESC, n DESC LIMIT $${values.length + 1}`;
      const count =
        maxBytes === undefined
          ? limit
          : rowsWithin(await all(`SELECT octet_length(json) AS bytes ${page}`, ...values, limit), maxBytes);
      const columns = `id, session, scope, ${dialect.text("json")} AS json, open`;
      return (await all<InterruptRecord>(`SELECT ${columns} ${page}`, ...values, count)).map(toInterruptRow);
    },
    async countInterrupts({ scope }) {
      const [where, values] = conditions({ "scope = ?": scope });
      const sql = `SELECT count(*) AS count FROM ${table} WHERE ${isOpen} AND ${where}`;
      return (await get<{ count: number }>(sql, ...values))?.count ?? 0;
    },
  };
}
