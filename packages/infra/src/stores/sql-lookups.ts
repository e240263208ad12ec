import type { InterruptRow, RunRow, SessionRow, Store } from "@agent/contracts";
import { conditions } from "./conditions.ts";
import type { SqlValue } from "./sqlite-connection.ts";
import { rowsWithin, type StoredText, textOf } from "./stored-text.ts";

/** How to use one database, and the few pieces of SQL that differ between SQLite and PostgreSQL. */
export type Dialect = {
  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined | Promise<Row | undefined>;
  all<Row>(sql: string, ...values: SqlValue[]): Row[] | Promise<Row[]>;
  /** Runs one statement that changes rows. */
  write(sql: string, ...values: SqlValue[]): Promise<unknown>;
  /** What comes before each table's name, such as `belay.`. */
  prefix: string;
  /** The table or view that gives each session's `seq` and `updated_at`. */
  heads: string;
  /** The condition that an interrupt is open. It must be written as in the partial indexes, or they are not used. */
  isOpen: string;
  /** Likewise, the condition that it is closed. */
  isClosed: string;
  /** How to name the `status` column in a query for one session's or one user's runs. */
  statusInSession: string;
  /** How to select a column of long text, for `textOf`. */
  text(column: string): string;
  /** The time by the database's clock, in Unix milliseconds. */
  now: string;
};

type RowRecord = { id: string; session: string; scope: string | null; json: StoredText };
export type RunRecord = RowRecord & { status: string; user_id: string | null };
export type InterruptRecord = RowRecord & { open: number | boolean };
type SessionRecord = { name: string; scope: string | null; user_id: string | null; seq: number; updated_at: number };

type Lookups = Pick<Store, "run" | "runs" | "interrupt" | "interrupts" | "sessions" | "countByScope">;

/** The methods of a SQL store that find and list runs, interrupts and sessions. Each is one statement that only reads. */
export function sqlLookups(dialect: Dialect): Lookups {
  const { get, all, prefix, heads, isOpen, statusInSession } = dialect;
  const columns = {
    runs: runColumns(dialect),
    interrupts: `id, session, scope, ${dialect.text("json")} AS json, open`,
  };

  async function list<Row>(table: "runs" | "interrupts", query: Parameters<Store["runs"]>[0]): Promise<Row[]> {
    const [always, beyond, order] = table === "runs" ? ["TRUE", "<", "DESC"] : [isOpen, ">", "ASC"];
    const [where, values] = conditions({
      "session = ?": query.session,
      "scope = ?": query.scope,
      "user_id = ?": query.user,
      [`${(query.session ?? query.user) === undefined ? "status" : statusInSession} = ?`]: query.status,
      [`n ${beyond} (SELECT n FROM ${prefix}${table} WHERE id = ?)`]: query.after,
    });
    const page = `FROM ${prefix}${table} WHERE ${always} AND ${where} ORDER BY n ${order} LIMIT $${values.length + 1}`;
    let { limit } = query;
    if (query.maxBytes !== undefined)
      limit = rowsWithin(await all(`SELECT octet_length(json) AS bytes ${page}`, ...values, limit), query.maxBytes);
    return all<Row>(`SELECT ${columns[table]} ${page}`, ...values, limit);
  }

  return {
    async run(id) {
      const record = await get<RunRecord>(`SELECT ${columns.runs} FROM ${prefix}runs WHERE id = $1`, id);
      return record && toRunRow(record);
    },
    runs: async (query) => (await list<RunRecord>("runs", query)).map(toRunRow),
    async interrupt(id) {
      const record = await get<InterruptRecord>(
        `SELECT ${columns.interrupts} FROM ${prefix}interrupts WHERE id = $1`,
        id,
      );
      return record && toInterruptRow(record);
    },
    interrupts: async (query) => (await list<InterruptRecord>("interrupts", query)).map(toInterruptRow),
    async sessions({ scope, user, after, updatedBefore, limit }) {
      const [where, values] = conditions({
        "scope = ?": scope,
        "user_id = ?": user,
        [`id < (SELECT id FROM ${prefix}sessions WHERE name = ?)`]: after,
        "updated_at < CAST(? AS float8)": updatedBefore,
      });
      // With `*`, PostgreSQL would refuse the prepared statement once a newer Belay has added a column.
      const sql = `SELECT name, scope, user_id, seq, updated_at FROM ${prefix}${heads}
        WHERE ${where} ORDER BY id DESC LIMIT $${values.length + 1}`;
      return (await all<SessionRecord>(sql, ...values, limit)).map(toSessionRow);
    },
    async countByScope() {
      const records = await all<{ scope: string | null; count: number }>(
        `SELECT scope, count(*) AS count FROM ${prefix}runs WHERE status IN ('queued', 'running') GROUP BY scope`,
      );
      return records.map(({ scope, count }) => ({ ...(scope !== null && { scope }), count }));
    },
  };
}

/** The columns of a `RunRecord`. */
export function runColumns({ text }: Dialect): string {
  return `id, session, scope, ${text("json")} AS json, status, user_id`;
}

export function toRunRow({ id, session, scope, user_id: user, json, status }: RunRecord): RunRow {
  return { id, session, ...(scope !== null && { scope }), ...(user !== null && { user }), json: textOf(json), status };
}

export function toInterruptRow({ id, session, scope, json, open }: InterruptRecord): InterruptRow {
  return { id, session, ...(scope !== null && { scope }), json: textOf(json), open: Boolean(open) };
}

function toSessionRow({ name, scope, user_id: user, seq, updated_at }: SessionRecord): SessionRow {
  return {
    session: name,
    ...(scope !== null && { scope }),
    ...(user !== null && { user }),
    seq,
    updatedAt: updated_at,
  };
}
