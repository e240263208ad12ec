import { closeSync, existsSync, mkdirSync, openSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { BelayError, isBelayError, messageOf, unloadedPackage } from "@agent/contracts";
import type Libsql from "libsql";
import { pacing } from "./pacing.ts";
import { Checkpoints } from "./sqlite-checkpoints.ts";
import { WriteQueue } from "./sqlite-write-queue.ts";

/**
 * The values that may be bound to a statement. They are always passed as an array, because libsql aborts the process
 * if it is given a boolean, or a Buffer as its only argument.
 */
export type SqlValue = string | number | null;

export type Connection = {
  exec(sql: string): void;
  /**
   * Returns the number of rows changed. Call it only inside a transaction: libsql leaves a statement that found the
   * database busy in progress, and no later write of the connection is then committed.
   */
  run(sql: string, ...values: SqlValue[]): number;
  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined;
  all<Row>(sql: string, ...values: SqlValue[]): Row[];
  /**
   * Takes the write lock, and rolls back if `work` throws. Cannot nest. It blocks the thread while another process has
   * the lock, so once the store is open, use one of the two below.
   */
  transaction<T>(work: () => T): T;
  /**
   * A transaction that waits for the write lock without holding the event loop. Those of one connection run in the
   * order in which they were asked for. Every commit survives a crash of the process, and with `sync` a power cut.
   */
  transactionWhenFree<T>(work: () => T, options?: { sync?: boolean }): Promise<T>;
  /**
   * A transaction that is one slice of a long job. It first rests for about as long as the slices before it took, so
   * that the event loop and other processes get their turn. Keep `work` to about 25 ms.
   */
  transactionInTurn<T>(work: () => T): Promise<T>;
  /** Resolves once the transactions that are waiting for the write lock now have ended. */
  writesEnded(): Promise<void>;
  /**
   * Moves the write-ahead log into the database file, unless another connection is using it. Tells whether the log is
   * now empty. Never waits or throws.
   */
  checkpoint(): boolean;
  close(): void;
};

type Statement = Libsql.Statement;

const busyTimeoutMs = 10_000;

/** The path of a database that lives only in this process's memory. */
export const inMemory = ":memory:";

/** Opens the file, creating it readable by its owner only. Every failure, now or later, is a `BelayError`. */
export async function connect(path: string): Promise<Connection> {
  const { default: Database } = await import("libsql").catch((cause) =>
    Promise.reject(unloadedPackage("libsql", cause)),
  );
  const statements = new Map<string, Statement>();
  const guarded = <T>(work: () => T): T => {
    try {
      return work();
    } catch (error) {
      // libsql leaves a statement that has failed unusable.
      statements.clear();
      throw toStoreError(error, path);
    }
  };
  const db = guarded(() => {
    if (path === inMemory) return new Database(path);
    // Closing any descriptor of a file drops the process's locks on it, so an existing database is not touched here.
    if (!existsSync(path)) {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      closeSync(openSync(path, "a", 0o600));
    }
    // SQLite takes a file of one byte for an empty database, and overwrites it.
    if (statSync(path).size === 1) throw notOurDatabase(path);
    const opened = new Database(path, { timeout: busyTimeoutMs });
    opened.exec("PRAGMA secure_delete = ON");
    return opened;
  });
  const checkpoints = path === inMemory ? undefined : guarded(() => new Checkpoints(path, db, new Database(path)));

  let closed = false;
  const assertOpen = (): void => {
    if (closed) throw new BelayError("closed", `The store ${path} is closed. Create a new runtime to use it again.`);
  };
  let isWriting = false;
  let lockWaitMs = busyTimeoutMs;
  /** Sets how long statements block for a lock. Most transactions follow another, and find it already set. */
  const waitForLocks = (ms: number): void => {
    assertOpen();
    if (isWriting || ms === lockWaitMs) return;
    guarded(() => db.exec(`PRAGMA busy_timeout = ${ms}`));
    lockWaitMs = ms;
  };
  const prepared = (sql: string): Statement => {
    waitForLocks(busyTimeoutMs);
    const statement = statements.get(sql) ?? db.prepare(sql);
    statements.set(sql, statement);
    return statement;
  };
  const exec = (sql: string, waitMs = busyTimeoutMs): void => {
    waitForLocks(waitMs);
    guarded(() => db.exec(sql));
  };

  /** Runs `work` with the write lock, for which it blocks up to `waitMs`. */
  const write = <T>(work: () => T, waitMs: number): T => {
    exec("BEGIN IMMEDIATE", waitMs);
    isWriting = true;
    try {
      const result = work();
      exec("COMMIT");
      checkpoints?.afterWrite();
      return result;
    } catch (error) {
      // SQLite has already rolled back after some errors.
      if (db.inTransaction) exec("ROLLBACK");
      throw error;
    } finally {
      isWriting = false;
    }
  };
  const writes = new WriteQueue(busyTimeoutMs);
  const paced = pacing();

  const connection: Connection = {
    exec: (sql) => exec(sql),
    run: (sql, ...values) => guarded(() => prepared(sql).run(values)).changes,
    get: <Row>(sql: string, ...values: SqlValue[]) => guarded(() => prepared(sql).get(values) as Row | undefined),
    all: <Row>(sql: string, ...values: SqlValue[]) => guarded(() => prepared(sql).all(values) as Row[]),
    transaction: (work) => write(work, busyTimeoutMs),
    transactionWhenFree: (work, { sync } = {}) =>
      writes.run((waitMs) => {
        if (sync) exec("PRAGMA synchronous = FULL");
        try {
          return write(work, waitMs);
        } finally {
          if (sync) exec("PRAGMA synchronous = NORMAL");
        }
      }),
    transactionInTurn: (work) => paced(() => connection.transactionWhenFree(work)),
    writesEnded: () => writes.ended(),
    checkpoint: () => closed || (checkpoints?.emptyNow() ?? true),
    close() {
      if (closed) return;
      closed = true;
      statements.clear();
      checkpoints?.close();
      db.close();
    },
  };
  return connection;
}

export function notOurDatabase(path: string, cause?: unknown): BelayError {
  const message = `${path} is not a Belay database, and was left as it is. Name another file as the store.`;
  return new BelayError("invalid_store", message, { cause });
}

export function toStoreError(cause: unknown, path: string): BelayError {
  if (isBelayError(cause)) return cause;
  const detail = messageOf(cause);
  const code = String((cause as { code?: unknown }).code);
  const error = (code: string, message: string): BelayError => new BelayError(code, message, { cause });
  if (/NOTADB/.test(code) || /not a database/.test(detail)) return notOurDatabase(path, cause);
  if (/FULL|ENOSPC|EDQUOT|IOERR/.test(code)) {
    const advice = "What was stored is safe. Free some space on that disk, then try again.";
    return error("store_full", `Cannot write to ${path} (${detail}). ${advice}`);
  }
  if (/BUSY|LOCKED/.test(code)) {
    return error("store_busy", `Another program keeps ${path} locked. Close that program, then try again.`);
  }
  if (/CORRUPT/.test(code)) {
    return error("store_damaged", `${path} is damaged (${detail}). Restore it from a backup, or name another file.`);
  }
  const advice = "Check that it is a file and that you may write to it and its folder.";
  return error("invalid_store", `Cannot use ${path} as a store (${detail}). ${advice}`);
}
