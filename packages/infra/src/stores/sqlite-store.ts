import { resolve } from "node:path";
import { messageOf, type Store } from "@agent/contracts";
import type { SearchDialect } from "../run-search/blocks.ts";
import { Indexer } from "../run-search/indexer.ts";
import { sqlSearch } from "../run-search/sql-search.ts";
import { LeaseWatch } from "./lease-watch.ts";
import { sqlDue } from "./sql-due.ts";
import { sqlInbox } from "./sql-inbox.ts";
import { sqlLookups } from "./sql-lookups.ts";
import type { Statement } from "./sql-repair.ts";
import { append, find, isLeased, sqliteNow } from "./sqlite-append.ts";
import type { Connection } from "./sqlite-connection.ts";
import { deleteSession, finishDeletions } from "./sqlite-delete.ts";
import { eraseRemoved, purge } from "./sqlite-erase.ts";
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
  const dialect: SearchDialect = {
    ...db,
    write: (sql, ...values) => db.transactionWhenFree(() => db.run(sql, ...values)),
    prefix: "",
    heads: "heads",
    isOpen: "open = 1",
    isClosed: "open = 0",
    // The unary plus stops SQLite from using the index on status, by which it would scan every run of that status to
    // find one session's.
    statusInSession: "+status",
    text: asBytes,
    now: sqliteNow,
    writeAndGet: <Row>(...statement: Statement) => db.transactionWhenFree(() => db.all<Row>(...statement)[0]),
    writeAll: (statements) =>
      db.transactionWhenFree(() => {
        for (const statement of statements) db.run(...statement);
      }),
    blockSize: 1_024,
    isAmong: (column) => `${column} IN (SELECT value FROM json_each(?))`,
    members: "json_each",
    position: "instr",
  };
  const indexer = new Indexer(dialect);
  const leases = new LeaseWatch(dialect);
  let closing: Promise<void> | undefined;
  // A process may have died while it was deleting. If this fails, closing tries again and says so.
  finishDeletions(db).catch(() => {});

  return {
    async append(name, batch) {
      for (;;) {
        const result = await append(db, name, batch);
        indexer.noteWrites(batch.runs?.length ?? 0);
        if (result !== "deleting") return result;
        await finishDeletions(db, name);
      }
    },
    read: async (name, after, limit, maxBytes) => read(db, name, after, limit, maxBytes),
    async head(name) {
      const session = find(db, name);
      if (session?.lease_until) await leases.notice(session);
      return session && { seq: session.seq, dueAt: session.due_at, leased: session.lease_until > session.now };
    },

    async acquire(name, ttlMs) {
      const epoch = await leases.unlessLeased(name, (lapsed) =>
        db.transactionWhenFree(() => acquire(db, name, ttlMs, lapsed)),
      );
      return epoch === "leased" ? undefined : epoch;
    },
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

    ...sqlLookups(dialect),
    ...sqlSearch(dialect, indexer),
    ...sqlInbox(dialect),
    ...sqlDue(dialect, leases),
    async count(what) {
      const found =
        what === "interrupts"
          ? db.get<{ n: number }>("SELECT count(*) AS n FROM interrupts WHERE open = 1")
          : db.get<{ n: number }>("SELECT count(*) AS n FROM runs WHERE status = ?", what);
      return found?.n ?? 0;
    },

    deleteSession: (name, expectedSeq) =>
      leases.unlessLeased(name, (lapsed) => deleteSession(db, name, expectedSeq, lapsed)),
    repair: (name, changes) => db.transactionWhenFree(() => repair(db, name, changes)),
    async purge() {
      await finishDeletions(db);
      await purge(db);
    },
    checkWritable: async () => void (await dialect.write("UPDATE upkeep SET probes = probes + 1")),
    checkIntegrity: () => checkIntegrity(path),
    memory: async (settings) => (await import("../memory/sqlite-memory.ts")).sqliteMemory(db, settings),
    close() {
      closing ??= close(db, path, indexer);
      return closing;
    },
  };
}

async function close(db: Connection, path: string, indexer: Indexer): Promise<void> {
  try {
    await indexer.stop();
    await db.writesEnded();
    await finishDeletions(db);
    await eraseRemoved(db);
  } catch (error) {
    process.emitWarning(`${path} may keep the text of deleted sessions until it is next closed. ${messageOf(error)}`);
  }
  // libsql makes no checkpoint on closing, so a copy of the database file alone would lack the latest runs.
  db.checkpoint();
  db.close();
}

function acquire(db: Connection, name: string, ttlMs: number, lapsed: number): number | "leased" | undefined {
  const session = find(db, name);
  if (!session) return undefined;
  if (isLeased(session, lapsed)) return "leased";
  // The epoch comes from the clock, so that a deleted session's epoch is never valid for a new session of the same name.
  const epoch = Math.max(session.epoch + 1, session.now * 1000);
  const sql = "UPDATE sessions SET epoch = ?, lease_until = ?, lease_ms = ? WHERE id = ?";
  db.run(sql, epoch, session.now + ttlMs, ttlMs, session.id);
  return epoch;
}

function read(db: Connection, name: string, after: number, limit?: number, maxBytes?: number): string[] {
  const page = `FROM sessions JOIN events ON events.id > (sessions.id << 32) + CAST(? AS INTEGER) AND events.id < (sessions.id + 1) << 32
    WHERE name = ? ORDER BY events.id LIMIT ?`;
  const select = <Row>(columns: string, count = -1): Row[] =>
    db.all(`SELECT ${columns} ${page}`, Math.min(after, 0xffffffff), name, count);
  const count = maxBytes === undefined ? limit : rowsWithin(select("octet_length(body) AS bytes", limit), maxBytes);
  return count === 0 ? [] : inPlaces(select(`events.id & 0xffffffff AS seq, ${body}`, count), after, limit);
}
