import { resolve } from "node:path";
import type { Store } from "@agent/contracts";
import { sqlLookups } from "./sql-lookups.ts";
import { append, find } from "./sqlite-append.ts";
import type { Connection } from "./sqlite-connection.ts";
import { batchedRenew } from "./sqlite-renew.ts";
import { checkIntegrity, repair } from "./sqlite-repair.ts";
import { openDatabase } from "./sqlite-schema.ts";
import { asBytes, inPlaces, rowsWithin, type StoredText, textOf } from "./stored-text.ts";

type Body = { body: StoredText };

const sessionId = "(SELECT id FROM sessions WHERE name = ?)";
const body = `${asBytes("body")} AS body`;

/** A store in one file, which any number of processes on one machine can share. */
export async function sqliteStore(file: string): Promise<Store> {
  const path = resolve(file);
  const db = await openDatabase(path);

  return {
    append: (name, batch) => append(db, name, batch),
    read: async (name, after, limit, maxBytes) => read(db, name, after, limit, maxBytes),
    async head(name) {
      const session = find(db, name);
      return session && { seq: session.seq, dueAt: session.due_at, leased: session.lease_until > Date.now() };
    },

    acquire: async (name, ttlMs) =>
      db.transactionWhenFree(() => {
        const session = find(db, name);
        const now = Date.now();
        if (!session || session.lease_until > now) return undefined;
        // The epoch comes from the clock, so that a deleted session's epoch is never valid for a new session of the
        // same name.
        const epoch = Math.max(session.epoch + 1, now * 1000);
        db.run("UPDATE sessions SET epoch = ?, lease_until = ? WHERE id = ?", epoch, now + ttlMs, session.id);
        return epoch;
      }),
    renew: batchedRenew(db),
    release: async (name, epoch, expectedSeq) =>
      db.transactionWhenFree(() => {
        const session = find(db, name);
        if (session?.epoch !== epoch) return "fenced";
        if (expectedSeq !== undefined && expectedSeq !== session.seq) return "moved";
        db.run("UPDATE sessions SET epoch = epoch + 1, lease_until = 0 WHERE id = ?", session.id);
        return "released";
      }),

    async blob(hash) {
      const row = db.get<Body>(`SELECT ${body} FROM blobs WHERE hash = ?`, hash);
      return row && textOf(row.body);
    },
    async snapshot(name) {
      const row = db.get<Body & { seq: number }>(
        `SELECT seq, ${body} FROM snapshots WHERE session = ${sessionId}`,
        name,
      );
      return row && { seq: row.seq, text: textOf(row.body) };
    },
    async saveSnapshot(name, { seq, text }) {
      await db.transactionWhenFree(() =>
        db.run("REPLACE INTO snapshots SELECT id, ?, ? FROM sessions WHERE name = ?", seq, text, name),
      );
    },

    // The unary plus stops SQLite from using the index on status, by which it would scan every run of that status to
    // find one session's.
    ...sqlLookups({
      ...db,
      prefix: "",
      heads: "heads",
      isOpen: "open = 1",
      statusInSession: "+status",
      text: asBytes,
      isLeased: () => "lease_until > unixepoch('subsec') * 1000",
    }),
    async count(what) {
      const found =
        what === "interrupts"
          ? db.get<{ n: number }>("SELECT count(*) AS n FROM interrupts WHERE open = 1")
          : db.get<{ n: number }>("SELECT count(*) AS n FROM runs WHERE status = ?", what);
      return found?.n ?? 0;
    },

    deleteSession: async (name, expectedSeq) => db.transactionWhenFree(() => deleteSession(db, name, expectedSeq)),
    repair: (name, changes) => db.transactionWhenFree(() => repair(db, name, changes)),
    checkIntegrity: () => checkIntegrity(path),
    memory: async (settings) => (await import("../memory/sqlite-memory.ts")).sqliteMemory(db, settings),
    async close() {
      // libsql makes no checkpoint on closing, so a copy of the database file alone would lack the latest runs.
      db.checkpoint();
      db.close();
    },
  };
}

function read(db: Connection, name: string, after: number, limit?: number, maxBytes?: number): string[] {
  const page = `FROM sessions JOIN events ON events.id > (sessions.id << 32) + CAST(? AS INTEGER) AND events.id < (sessions.id + 1) << 32
    WHERE name = ? ORDER BY events.id LIMIT ?`;
  const select = <Row>(columns: string, count = -1): Row[] =>
    db.all(`SELECT ${columns} ${page}`, Math.min(after, 0xffffffff), name, count);
  const count = maxBytes === undefined ? limit : rowsWithin(select("octet_length(body) AS bytes", limit), maxBytes);
  return count === 0 ? [] : inPlaces(select(`events.id & 0xffffffff AS seq, ${body}`, count), after, limit);
}

function deleteSession(db: Connection, name: string, expectedSeq?: number): "deleted" | "missing" | "leased" | "moved" {
  const session = find(db, name);
  if (!session) return "missing";
  if (session.lease_until > Date.now()) return "leased";
  if (expectedSeq !== undefined && expectedSeq !== session.seq) return "moved";
  db.run(
    `DELETE FROM blobs WHERE hash IN (SELECT hash FROM blob_users WHERE session = ?)
     AND NOT EXISTS (SELECT 1 FROM blob_users WHERE hash = blobs.hash AND session <> ?)`,
    session.id,
    session.id,
  );
  for (const table of ["blob_users", "snapshots"]) db.run(`DELETE FROM ${table} WHERE session = ?`, session.id);
  db.run("DELETE FROM events WHERE id > ?1 << 32 AND id < (?1 + 1) << 32", session.id);
  for (const table of ["runs", "interrupts"]) db.run(`DELETE FROM ${table} WHERE session = ?`, name);
  db.run("DELETE FROM sessions WHERE id = ?", session.id);
  return "deleted";
}
