// A checkpoint copies the write-ahead log into the database file, after which the next writer resets the log. Before
// SQLite 3.51.3, a checkpoint that starts just as another connection resets the log marks pages as copied that are
// not, and those commits are lost (sqlite.org/wal.html#walresetbug). libsql holds such a version.
//
// SQLite's automatic checkpoints do not take the write lock, and its FULL, RESTART and TRUNCATE checkpoints carry on
// without it when it is busy. So the automatic ones are off, and a second connection keeps writers out.
import { realpathSync, statSync } from "node:fs";
import type Libsql from "libsql";

/**
 * The log is checkpointed each time that it grows by this much. It is twice SQLite's default, because these checkpoints
 * cost more than SQLite's own.
 */
const stepBytes = 8 * 1024 * 1024;

/** The log's size is read at most this often, because reading it after every commit would slow commits down. */
const measureEveryMs = 5;

/** How long a checkpoint may wait for a writer, or for readers. The event loop is held meanwhile. */
const maxWaitMs = 30;

/** Makes every checkpoint of one connection. No public method throws: a log that was not copied is still whole. */
export class Checkpoints {
  readonly #db: Libsql.Database;
  readonly #guard: Libsql.Database;
  readonly #logPath: string;
  #measuredAt = 0;
  #steps = 0;

  /** `guard` is a second connection to the file, which is used for nothing else. */
  constructor(path: string, db: Libsql.Database, guard: Libsql.Database) {
    this.#db = db;
    this.#guard = guard;
    this.#logPath = `${realpathSync(path)}-wal`;
    // With this limit a reset shrinks the log's file, so a larger file means that the log really holds that much.
    db.exec(`PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = ${stepBytes}`);
  }

  /** Makes a checkpoint if one is due. Call it after each write. */
  afterWrite(): void {
    const now = performance.now();
    if (now - this.#measuredAt < measureEveryMs || this.#db.inTransaction) return;
    this.#measuredAt = now;
    ignoringFailure(() => {
      const steps = Math.floor(Math.max(statSync(this.#logPath).size - 1, 0) / stepBytes);
      // Readers that overlap keep the log from ever being reset, so they are waited for. That is done only each time
      // that the log has doubled, so that one very long read holds writers up just a few times.
      const hasDoubled = steps > 1 && Math.floor(Math.log2(steps)) > Math.floor(Math.log2(this.#steps));
      if (hasDoubled) this.#empty(maxWaitMs);
      else if (steps > 0 && steps !== this.#steps) this.#withWriteLock(maxWaitMs, () => this.#copy());
      // This is not reached if the write lock was busy, so the next write tries again.
      this.#steps = steps;
    });
  }

  /** Copies the whole log and truncates it, unless another connection is in the way. Tells whether it is now empty. */
  emptyNow(): boolean {
    ignoringFailure(() => this.#empty(0));
    return !statSync(this.#logPath, { throwIfNoEntry: false })?.size;
  }

  close(): void {
    this.#guard.close();
  }

  #empty(waitMs: number): void {
    try {
      const isCopied = this.#withWriteLock(waitMs, () => {
        const until = performance.now() + waitMs;
        while (!this.#copy()) {
          if (performance.now() >= until) return false;
          pause(2);
        }
        this.#db.exec("BEGIN; PRAGMA schema_version");
        return true;
      });
      // Truncating needs the write lock for itself. If a writer gets that first, the read begun above keeps this safe:
      // a reader that uses the log blocks every reset, and a reader that does not blocks all copying.
      if (isCopied) this.#guard.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    } finally {
      if (this.#db.inTransaction) this.#db.exec("ROLLBACK");
    }
  }

  #withWriteLock<T>(waitMs: number, work: () => T): T {
    this.#guard.exec(`PRAGMA busy_timeout = ${waitMs}; BEGIN IMMEDIATE`);
    try {
      return work();
    } finally {
      this.#guard.exec("ROLLBACK");
    }
  }

  /** Copies as much of the log as readers allow, and tells whether that was all of it. It needs the write lock. */
  #copy(): boolean {
    type Result = { busy: number; log: number; checkpointed: number };
    const { busy, log, checkpointed } = this.#db.prepare("PRAGMA wal_checkpoint(PASSIVE)").get([]) as Result;
    return busy === 0 && checkpointed === log;
  }
}

/** Blocks the thread, as SQLite itself does when it waits for a lock. */
function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

function ignoringFailure(work: () => void): void {
  try {
    work();
  } catch {
    // The write that came before is committed, so it must not fail. A later checkpoint copies it.
  }
}
