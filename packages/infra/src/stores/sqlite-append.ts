import type { AppendResult, Batch, InterruptRow, RunRow, RunText } from "@agent/contracts";
import { textsOfRuns } from "../run-search/batch-texts.ts";
import type { LeaseRecord } from "./lease-watch.ts";
import type { Connection } from "./sqlite-connection.ts";

type Head = LeaseRecord & { id: number; seq: number; due_at: number | null; epoch: number };

/** SQLite's own reading of the machine's clock, which every process shares whatever has been done to its `Date`. */
export const sqliteNow = "CAST(round(unixepoch('subsec') * 1000) AS INTEGER)";

/** The length, due time and lease of the session that has this name, if there is one. */
export function find(db: Connection, name: string): Head | undefined {
  const columns = `id, name, seq, due_at, epoch, lease_until, lease_ms, ${sqliteNow} AS now`;
  return db.get(`SELECT ${columns} FROM heads WHERE name = ?`, name);
}

/** Whether the session has a lease, other than the one that ended at `lapsed`. */
export function isLeased({ lease_until }: Head, lapsed: number): boolean {
  return lease_until !== 0 && lease_until !== lapsed;
}

/** An id that no rows have. They may outlive their session's own row, while it is being deleted or if that was lost. */
export function nextSessionId(db: Connection): number {
  const sql = `SELECT 1 + max(coalesce((SELECT max(id) FROM sessions), 0), coalesce((SELECT max(session) FROM deletions), 0),
    coalesce((SELECT max(id) FROM events) >> 32, 0)) AS id`;
  return (db.get(sql) as { id: number }).id;
}

/** Gives `deleting`, and stores nothing, while a deleted session of this name still has rows. */
export function append(db: Connection, name: string, batch: Batch): Promise<AppendResult | "deleting"> {
  return db.transactionWhenFree(() => appendAtOnce(db, name, batch) ?? appendInSteps(db, name, batch), batch);
}

/** The statements that check a session and insert one, two, three or four events. */
const insertions = [1, 2, 3, 4].map((count) => {
  const rows = Array.from({ length: count }, (_, at) => `(${at + 1}, ?)`).join(", ");
  return `INSERT INTO events SELECT (id << 32) + seq + column1, ?, column2 FROM heads, (VALUES ${rows})
    WHERE name = ? AND epoch = ? AND seq = ? AND due_at IS ?`;
});

/**
 * The fast path. Most batches hold a few events from the lease's holder and nothing else, and one statement can check
 * and store those. Gives undefined if it has stored nothing.
 */
function appendAtOnce(db: Connection, name: string, batch: Batch): "stored" | undefined {
  const { events, epoch, expectedSeq, dueAt, blobs, runs, interrupts } = batch;
  const sql = insertions[events.length - 1];
  if (!sql || epoch === undefined || blobs?.length || runs?.length || interrupts?.length) return undefined;
  return db.run(sql, Date.now(), ...events, name, epoch, expectedSeq, dueAt) > 0 ? "stored" : undefined;
}

function appendInSteps(db: Connection, name: string, batch: Batch): AppendResult | "deleting" {
  const found = find(db, name);
  if (batch.epoch !== undefined && batch.epoch !== found?.epoch) return "fenced";
  if (batch.expectedSeq !== (found?.seq ?? 0)) return "moved";
  if (!found && db.get("SELECT 1 FROM deletions WHERE name = ?", name)) return "deleting";
  for (const row of batch.runs ?? []) {
    if (db.get("SELECT 1 FROM runs WHERE id = ? AND session <> ?", row.id, name)) return "taken";
  }

  const { id, due_at } = found ?? { id: nextSessionId(db), due_at: null };
  if (!found) {
    const { scope = null, user = null } = batch.runs?.[0] ?? {};
    db.run("INSERT INTO sessions (id, name, scope, user_id) VALUES (?, ?, ?, ?)", id, name, scope, user);
  }
  let seq = batch.expectedSeq;
  const now = Date.now();
  for (const event of batch.events) db.run("INSERT INTO events VALUES ((? << 32) | ?, ?, ?)", id, ++seq, now, event);
  // Setting `due_at` to the value that it already has would still rewrite a page of its index.
  if (due_at !== batch.dueAt) db.run("UPDATE sessions SET due_at = ? WHERE id = ?", batch.dueAt, id);
  for (const { hash, text } of batch.blobs ?? []) {
    db.run("INSERT OR IGNORE INTO blobs VALUES (?, ?)", hash, text);
    db.run("INSERT OR IGNORE INTO blob_users VALUES (?, ?)", id, hash);
  }
  const texts = textsOfRuns(batch);
  for (const [at, row] of (batch.runs ?? []).entries()) upsertRun(db, row, texts[at]);
  for (const row of batch.interrupts ?? []) upsertInterrupt(db, row);
  return "stored";
}

function upsertRun(db: Connection, { id, session, scope, user, status, json }: RunRow, text?: RunText): void {
  const sql = `INSERT INTO runs (id, session, scope, user_id, status, json, created_at, text, text_status)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (id) DO UPDATE SET status = excluded.status, json = excluded.json,
      created_at = excluded.created_at, text = excluded.text, text_status = excluded.text_status`;
  const foundBy = text ? [text.createdAt, text.text, status] : [null, null, null];
  db.run(sql, id, session, scope ?? null, user ?? null, status, json, ...foundBy);
}

function upsertInterrupt(db: Connection, { id, session, scope, open, json }: InterruptRow): void {
  const sql = `INSERT INTO interrupts (id, session, scope, open, json) VALUES (?, ?, ?, ?, ?)
    ON CONFLICT (id) DO UPDATE SET open = excluded.open, json = excluded.json`;
  db.run(sql, id, session, scope ?? null, open ? 1 : 0, json);
}
