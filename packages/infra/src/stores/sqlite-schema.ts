import { setTimeout as sleep } from "node:timers/promises";
import { BelayError, isBelayError } from "@agent/contracts";
import { type Connection, connect, notOurDatabase } from "./sqlite-connection.ts";
import { rewriteIfOld } from "./sqlite-erase.ts";

/** "BLAY" in ASCII. It is written in the file's header, and marks the database as Belay's. */
const applicationId = 0x424c4159;

/**
 * The schema's version is the number of these migrations that have run. Add to the end, and never edit one.
 * An event's id holds its session's id in the high 32 bits and its seq in the low ones, so a journal's length is read
 * from its last event. With no index of events and no counter, most appends change a single page.
 */
export const migrations = [
  `CREATE TABLE sessions (
     id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, scope TEXT, due_at INTEGER,
     epoch INTEGER NOT NULL DEFAULT 0, lease_until INTEGER NOT NULL DEFAULT 0);
   CREATE INDEX due_sessions ON sessions (due_at, name) WHERE due_at IS NOT NULL;
   CREATE INDEX sessions_by_scope ON sessions (scope) WHERE scope IS NOT NULL;
   CREATE TABLE events (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, body TEXT NOT NULL);
   CREATE VIEW heads AS
     SELECT sessions.*, coalesce(events.id & 0xffffffff, 0) AS seq, coalesce(at, 0) AS updated_at FROM sessions LEFT JOIN events
     ON events.id = (SELECT max(id) FROM events WHERE id BETWEEN sessions.id << 32 AND (sessions.id << 32) + 0xffffffff);
   CREATE TABLE snapshots (session INTEGER PRIMARY KEY, seq INTEGER NOT NULL, body TEXT NOT NULL);
   CREATE TABLE blobs (hash TEXT PRIMARY KEY, body TEXT NOT NULL);
   CREATE TABLE blob_users (session INTEGER NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (session, hash)) WITHOUT ROWID;
   CREATE INDEX blob_users_by_hash ON blob_users (hash);
   CREATE TABLE runs (
     n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, session TEXT NOT NULL, scope TEXT, status TEXT NOT NULL,
     json TEXT NOT NULL);
   CREATE INDEX runs_by_session ON runs (session);
   CREATE INDEX runs_by_scope ON runs (scope) WHERE scope IS NOT NULL;
   CREATE INDEX runs_by_status ON runs (status);
   CREATE TABLE interrupts (
     n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, session TEXT NOT NULL, scope TEXT, open INTEGER NOT NULL,
     json TEXT NOT NULL);
   CREATE INDEX interrupts_by_session ON interrupts (session);
   CREATE INDEX open_interrupts ON interrupts (n) WHERE open = 1;
   CREATE INDEX open_interrupts_by_scope ON interrupts (scope) WHERE open = 1;

   CREATE TABLE memories (
     n INTEGER PRIMARY KEY, scope TEXT NOT NULL, id TEXT NOT NULL, key TEXT, source TEXT, importance REAL NOT NULL,
     created_at INTEGER NOT NULL, used_at INTEGER NOT NULL, uses INTEGER NOT NULL, text TEXT NOT NULL,
     UNIQUE (scope, id));
   CREATE INDEX memories_by_scope ON memories (scope);
   CREATE INDEX memories_by_key ON memories (scope, key) WHERE key IS NOT NULL;
   CREATE INDEX memories_by_source ON memories (scope, source) WHERE source IS NOT NULL;
   CREATE VIRTUAL TABLE memory_words USING fts5 (
     scope, words, content = '', contentless_delete = 1,
     tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'");
   CREATE TABLE memory_vectors (n INTEGER PRIMARY KEY, embedder TEXT NOT NULL, vector BLOB NOT NULL);
   CREATE TRIGGER memory_removed AFTER DELETE ON memories BEGIN
     DELETE FROM memory_words WHERE rowid = old.n;
     DELETE FROM memory_vectors WHERE n = old.n;
   END;`,

  // `upkeep` has one row. While `removals` is above `erased`, the file may still hold text that has been removed.
  // Earlier snapshots are of a version that is no longer read.
  `ALTER TABLE sessions ADD COLUMN lease_ms INTEGER NOT NULL DEFAULT 3000;
   CREATE INDEX due_sessions_by_scope ON sessions (scope, due_at, name) WHERE due_at IS NOT NULL AND scope IS NOT NULL;
   CREATE TABLE deletions (session INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
   CREATE TABLE upkeep (
     removals INTEGER NOT NULL, erased INTEGER NOT NULL, needs_rewrite INTEGER NOT NULL, probes INTEGER NOT NULL);
   INSERT INTO upkeep SELECT 0, 0, user_version > 0, 0 FROM pragma_user_version;
   CREATE TRIGGER memory_to_erase AFTER DELETE ON memories BEGIN
     UPDATE upkeep SET removals = removals + 1;
   END;
   DELETE FROM snapshots;`,

  // A session's user is its owner. `memory_origins` names the user in whose conversation a memory was learned.
  `ALTER TABLE sessions ADD COLUMN user_id TEXT;
   CREATE INDEX sessions_by_user ON sessions (user_id, scope) WHERE user_id IS NOT NULL;
   ALTER TABLE runs ADD COLUMN user_id TEXT;
   CREATE INDEX runs_by_user ON runs (user_id, scope) WHERE user_id IS NOT NULL;
   CREATE TABLE memory_origins (n INTEGER PRIMARY KEY, user_id TEXT NOT NULL);
   CREATE INDEX memory_origins_by_user ON memory_origins (user_id);
   CREATE TRIGGER memory_origin_removed AFTER DELETE ON memories BEGIN
     DELETE FROM memory_origins WHERE n = old.n;
   END;`,

  // A run's `text` was taken when it had the status `text_status`. An older process that is still running changes only
  // `status`, which shows the text to be out of date. run-search/blocks.ts explains `run_blocks` and `run_grams`.
  // `closed_n` numbers interrupts in the order of their closing. It is 0 for those closed before this version.
  `ALTER TABLE runs ADD COLUMN created_at INTEGER;
   ALTER TABLE runs ADD COLUMN text_status TEXT;
   ALTER TABLE runs ADD COLUMN text TEXT;
   CREATE INDEX runs_without_text ON runs (n) WHERE text_status IS DISTINCT FROM status;
   CREATE TABLE run_blocks (
     id INTEGER PRIMARY KEY AUTOINCREMENT, block INTEGER UNIQUE, begun_at INTEGER NOT NULL,
     earliest INTEGER, latest INTEGER, left_out TEXT);
   CREATE TABLE run_grams (build INTEGER NOT NULL, bucket INTEGER NOT NULL, postings TEXT NOT NULL, PRIMARY KEY (build, bucket));
   CREATE TRIGGER run_added AFTER INSERT ON runs BEGIN
     UPDATE run_blocks SET block = NULL WHERE block = new.n / 1024;
   END;
   CREATE TRIGGER run_changed AFTER UPDATE ON runs BEGIN
     UPDATE run_blocks SET block = NULL WHERE block = new.n / 1024;
   END;
   CREATE TRIGGER run_removed AFTER DELETE ON runs BEGIN
     UPDATE run_blocks SET block = NULL WHERE block = old.n / 1024;
   END;
   CREATE TRIGGER run_block_removed AFTER DELETE ON run_blocks BEGIN
     DELETE FROM run_grams WHERE build = old.id;
   END;

   ALTER TABLE interrupts ADD COLUMN closed_n INTEGER NOT NULL DEFAULT 0;
   CREATE INDEX closed_interrupts ON interrupts (closed_n) WHERE open = 0;
   CREATE INDEX closed_interrupts_by_scope ON interrupts (scope, closed_n) WHERE open = 0;
   CREATE TRIGGER interrupt_closed AFTER UPDATE OF open ON interrupts WHEN new.open = 0 AND old.open = 1 BEGIN
     UPDATE interrupts SET closed_n = (SELECT max(closed_n) + 1 FROM interrupts WHERE open = 0) WHERE n = new.n;
   END;
   CREATE TRIGGER interrupt_stored_closed AFTER INSERT ON interrupts WHEN new.open = 0 BEGIN
     UPDATE interrupts SET closed_n = (SELECT max(closed_n) + 1 FROM interrupts WHERE open = 0) WHERE n = new.n;
   END;`,
];

/** Opens a database file, or `inMemory`, with its schema up to date. If that fails, nothing is left open. */
export async function openDatabase(path: string): Promise<Connection> {
  const db = await connect(path);
  try {
    await migrate(db, path);
    rewriteIfOld(db, path);
  } catch (error) {
    db.close();
    throw error;
  }
  return db;
}

/** Brings an empty or older database up to date, safely beside other processes. Any other file is left untouched. */
async function migrate(db: Connection, path: string): Promise<void> {
  const upToDate = versionOf(db, path) === migrations.length;
  await useWriteAheadLog(db);
  db.exec("PRAGMA synchronous = NORMAL");
  if (upToDate) return;
  db.transaction(() => {
    for (const migration of migrations.slice(versionOf(db, path))) db.exec(migration);
    db.exec(`PRAGMA application_id = ${applicationId}; PRAGMA user_version = ${migrations.length}`);
  });
}

/** The version of the file's schema, which is 0 if it is empty. Throws for a file that this Belay cannot read. */
export function versionOf(db: Connection, path: string): number {
  const header = db.get<{ owner: number; version: number; objects: number }>(
    `SELECT application_id AS owner, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS objects
     FROM pragma_application_id, pragma_user_version`,
  );
  if (header?.owner === 0 && header.version === 0 && header.objects === 0) return 0;
  if (header?.owner !== applicationId) throw notOurDatabase(path);
  if (header.version > migrations.length) {
    throw new BelayError(
      "newer_format",
      `${path} was written by a newer Belay (schema ${header.version}; this one reads ${migrations.length}). Upgrade belay-agent.`,
    );
  }
  return header.version;
}

/**
 * Turns on the write-ahead log. It retries by itself, because SQLite ignores its busy timeout when two processes switch
 * the journal mode at once.
 */
async function useWriteAheadLog(db: Connection): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return db.exec("PRAGMA journal_mode = WAL");
    } catch (error) {
      if (attempt === 5 || !isBelayError(error) || error.code !== "store_busy") throw error;
      await sleep(50 * attempt);
    }
  }
}
