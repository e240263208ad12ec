import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { BelayError } from "@agent/contracts";
import { type Connection, connect, notOurDatabase, type SqlValue } from "../stores/sqlite-connection.ts";
import { finishDeletions } from "../stores/sqlite-delete.ts";
import { versionOf } from "../stores/sqlite-schema.ts";
import { readAddress } from "./address.ts";
import { targetOf } from "./connection/target.ts";
import { bigintTime, type Query, withClient } from "./database.ts";
import { migrate } from "./schema.ts";
import { wordsOf } from "./text-search.ts";

/**
 * The result of a copy: the database's name, and the number of rows in each table, leaving out the server's notes.
 * `wasThere` means that the database already held exactly these rows, and was not changed.
 */
export type Copied = { to: string; wasThere: boolean; rows: Record<string, number> };

type Values = Record<string, unknown>;

/**
 * How to copy one table. Its rows are ordered by the first `keys` columns. Where SQLite's table has another shape,
 * `page` is the query for the rows after given keys, and `read` converts a row.
 */
type Table = { name: string; columns: string; keys: number; page?: string; read?(row: Values): Values };

/** The tables to copy from a file whose schema has this version. Leases are not copied, nor the search index. */
const tablesOf = (version: number): Table[] => [
  {
    name: "sessions",
    columns: `id, name, scope, seq, due_at, updated_at${version > 2 ? ", user_id" : ""}`,
    keys: 1,
    page: "SELECT * FROM heads WHERE id > ? ORDER BY id",
    read: (row) => ({ ...row, due_at: bigintTime(row.due_at as number | null) }),
  },
  {
    name: "events",
    columns: "session, seq, body",
    keys: 2,
    page: "SELECT id >> 32 AS session, id & 0xffffffff AS seq, body FROM events WHERE id > (? << 32) | ? ORDER BY id",
  },
  { name: "snapshots", columns: "session, seq, body", keys: 1 },
  { name: "blobs", columns: "hash, body", keys: 1 },
  { name: "blob_users", columns: "session, hash", keys: 2 },
  {
    name: "runs",
    columns: `n, id, session, scope, status, json${version > 2 ? ", user_id" : ""}${version > 3 ? ", created_at, text_status, text" : ""}`,
    keys: 1,
  },
  {
    name: "interrupts",
    columns: `n, id, session, scope, open, json${version > 3 ? ", closed_n" : ""}`,
    keys: 1,
    read: (row) => ({ ...row, open: row.open === 1 }),
  },
  { name: "memories", columns: "n, scope, id, key, source, importance, created_at, used_at, uses, text", keys: 1 },
  {
    name: "memory_vectors",
    columns: "n, embedder, vector",
    keys: 1,
    page: "SELECT n, embedder, hex(vector) AS vector FROM memory_vectors WHERE n > ? ORDER BY n",
    read: (row) => ({
      ...row,
      vector: [...new Float32Array(Uint8Array.from(Buffer.from(String(row.vector), "hex")).buffer)],
    }),
  },
  ...(version > 2 ? [{ name: "memory_origins", columns: "n, user_id", keys: 1 }] : []),
];
/** The column of each table that a sequence numbers. After a copy, the sequence must go on from the highest value. */
const numbered = { sessions: "id", runs: "n", interrupts: "n", memories: "n" };
/** Counts the sessions that have runs, as lists do, and their events. The others hold the server's notes on retries. */
const listedCounts = `SELECT count(*) AS sessions, coalesce(sum(seq), 0) AS events FROM heads
  WHERE name IN (SELECT session FROM runs)`;
const [pageRows, maxBatchLength] = [200, 8_000_000];

/** Copies a SQLite store into an empty PostgreSQL one, and reads it all back. All or nothing, and the file is left as it is. */
export async function copySqlite(path: string, url: string): Promise<Copied> {
  if (!existsSync(path))
    throw new BelayError("invalid_store", `There is no store at ${path}. Name the SQLite file with --from.`);
  const target = targetOf(readAddress(url));
  const source = await connect(path);
  try {
    // An older file is read as it is, and not upgraded.
    const version = versionOf(source, path);
    if (version === 0) throw notOurDatabase(path);
    if (version > 1) await finishDeletions(source);
    await migrate(target);
    // No other process can write to the file until the copy has ended.
    source.exec("BEGIN IMMEDIATE");
    try {
      if (source.get("SELECT 1 FROM sessions WHERE lease_until > ?", Date.now())) {
        const message = `A run is going on in ${path}, and could be made twice. Stop what uses that store, wait 3 seconds, and try again.`;
        throw new BelayError("store_busy", message);
      }
      return await withClient(target, (query) => copy(source, tablesOf(version), query, target.name));
    } finally {
      source.exec("ROLLBACK");
    }
  } finally {
    source.close();
  }
}

async function copy(source: Connection, tables: Table[], query: Query, target: string): Promise<Copied> {
  await query("BEGIN");
  await query("SET LOCAL synchronous_commit = on");
  // With this, an interrupt that was closed before closings were numbered keeps its 0.
  await query("SET LOCAL belay.copying = on");
  await query(`LOCK ${tables.map(({ name }) => `belay.${name}`).join(", ")} IN EXCLUSIVE MODE`);
  const wasThere =
    (await query("(SELECT FROM belay.sessions LIMIT 1) UNION ALL (SELECT FROM belay.memories LIMIT 1)")).length > 0;
  const rows: Copied["rows"] = {};
  for (const table of tables) {
    const { name, read = (row) => row } = table;
    const ourPage = table.page ?? pageOf(table, name);
    const ours = await digest(table, async (after) => {
      const page = source.all<Values>(`${ourPage} LIMIT ${pageRows}`, ...after).map(read);
      if (!wasThere) await insert(query, table, page);
      return page;
    });
    const theirs = await digest(table, (after) =>
      query(`${pageOf(table, `belay.${name}`)} LIMIT ${pageRows}`, ...after),
    );
    if (ours.hash !== theirs.hash && wasThere) {
      const message = `${target} already holds other sessions or memories, and was left as it is. Name an empty database.`;
      throw new BelayError("conflict", message);
    }
    if (ours.hash !== theirs.hash) {
      const message = `The copy of the table ${name} differs from its source, so nothing was kept. Go on with SQLite, and report this.`;
      throw new BelayError("store_damaged", message);
    }
    rows[name] = ours.count;
  }
  for (const [name, column] of wasThere ? [] : Object.entries(numbered))
    await query(
      `SELECT setval(pg_get_serial_sequence('belay.${name}', '${column}'), max(${column})) FROM belay.${name}`,
    );
  if (!wasThere) await query("SELECT setval('belay.closings', greatest(max(closed_n), 1)) FROM belay.interrupts");
  await query("COMMIT");
  return { to: target, wasThere, rows: { ...rows, ...source.get<Copied["rows"]>(listedCounts) } };
}

function pageOf({ columns, keys }: Table, from: string): string {
  const order = columns.split(", ").slice(0, keys);
  return `SELECT ${columns} FROM ${from} WHERE (${order}) > (${order.map((_, at) => `$${at + 1}`)}) ORDER BY ${order}`;
}

/** A hash of every value in a table, and the number of its rows. The table is read a page at a time. */
async function digest(
  { columns, keys }: Table,
  readPage: (after: SqlValue[]) => Promise<Values[]>,
): Promise<{ hash: string; count: number }> {
  const names = columns.split(", ");
  const order = names.slice(0, keys);
  const hash = createHash("sha256");
  for (let count = 0, last: Values | undefined; ; ) {
    const page = await readPage(order.map((name) => (last?.[name] ?? (name === "hash" ? "" : 0)) as SqlValue));
    for (const row of page) hash.update(JSON.stringify(names.map((name) => comparable(name, row[name]))));
    count += page.length;
    last = page.at(-1);
    if (page.length < pageRows) return { hash: hash.digest("hex"), count };
  }
}

/** A column's value as it is hashed. PostgreSQL prints a real with few digits, so vectors are compared as 32-bit floats. */
function comparable(column: string, value: unknown): unknown {
  return column === "vector" ? (value as number[]).map(Math.fround) : value;
}

async function insert(query: Query, { name, columns }: Table, page: Values[]): Promise<void> {
  const isMemories = name === "memories";
  const texts = page.map((row) =>
    JSON.stringify(isMemories ? { ...row, words: wordsOf(row as { text: string }) } : row),
  );
  const sql = `INSERT INTO belay.${name} (${columns}${isMemories ? ", words" : ""})
    SELECT ${columns}${isMemories ? ", belay.stems(scope, words)" : ""} FROM json_populate_recordset(NULL::belay.${name}, $1)`;
  const isSmall = texts.reduce((length, text) => length + text.length, 0) <= maxBatchLength;
  for (const batch of isSmall ? [texts.join()] : texts) await query(sql, `[${batch}]`);
}
