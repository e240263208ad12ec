import type { AppendResult, Batch, Cluster, SessionHead, Snapshot, Store } from "@agent/contracts";
import { sqlLookups } from "../stores/sql-lookups.ts";
import { inPlaces, rowsWithin } from "../stores/stored-text.ts";
import { readAddress } from "./address.ts";
import { targetOf } from "./connection/target.ts";
import { bigintTime, Database, type Query } from "./database.ts";
import { openRelay } from "./relay.ts";
import { checkIntegrity, repair } from "./repair.ts";
import { migrate } from "./schema.ts";

const sessionId = "(SELECT id FROM belay.sessions WHERE name = $1)";

/** A store that any number of machines can share. */
export async function postgresStore(url: string): Promise<Store & { cluster: Cluster }> {
  const target = targetOf(readAddress(url));
  await migrate(target);
  const db = new Database(target, 6);
  // Renewals have their own connections, so that a lease does not run out while its renewal waits behind other work.
  const renewals = new Database(target, 2);
  const { query } = db;
  const get = async <Row>(sql: string, ...values: unknown[]): Promise<Row | undefined> =>
    (await query<Row>(sql, ...values))[0];
  const result = async <T>(sql: string, ...values: unknown[]): Promise<T> =>
    (await get<{ result: T }>(sql, ...values))?.result as T;

  return {
    append: (name, batch) =>
      db.use(async (query, isRepeat) => {
        const result = await append(query, name, batch);
        if (result === "stored" || !isRepeat) return result;
        // The connection may have broken just after the commit. In that case the journal already holds this very batch.
        const found = await read(query, name, batch.expectedSeq, batch.events.length);
        return batch.events.every((event, at) => event === found[at]) ? "stored" : result;
      }),
    async read(name, after, limit, maxBytes) {
      if (maxBytes === undefined) return read(query, name, after, limit);
      const sql = `SELECT octet_length(body) AS bytes FROM belay.events WHERE session = ${sessionId} AND seq > $2 ORDER BY seq LIMIT $3`;
      // With no row left, the next event may still have been lost, which reading one more shows.
      return read(
        query,
        name,
        after,
        rowsWithin(await query(sql, name, after, limit), maxBytes) || Math.min(1, limit ?? 1),
      );
    },
    head: (name) =>
      get<SessionHead>(
        `SELECT seq, due_at AS "dueAt", lease_until > belay.now() AS leased FROM belay.sessions WHERE name = $1`,
        name,
      ),

    // The epoch comes from the clock, so that a deleted session's epoch is never valid for a new session of the same
    // name.
    acquire: (name, ttlMs) =>
      result(
        `UPDATE belay.sessions SET epoch = greatest(epoch + 1, belay.now() * 1000), lease_until = belay.now() + $2
         WHERE name = $1 AND lease_until <= belay.now() RETURNING epoch AS result`,
        name,
        ttlMs,
      ),
    async renew(name, epoch, ttlMs) {
      // A renewal does not wait for the disk. If the server crashes and loses it, the lease would have run out by the
      // restart anyway.
      const [row] = await renewals.query<{ seq: number }>(
        `UPDATE belay.sessions SET lease_until = belay.now() + $3 WHERE name = $1 AND epoch = $2
         RETURNING seq, set_config('synchronous_commit', 'off', true)`,
        name,
        epoch,
        ttlMs,
      );
      return row?.seq;
    },
    release: (name, epoch, expectedSeq) =>
      result("SELECT belay.release($1, $2, $3) AS result", name, epoch, expectedSeq),

    blob: (hash) => result("SELECT body AS result FROM belay.blobs WHERE hash = $1", hash),
    snapshot: (name) =>
      get<Snapshot>(`SELECT seq, body AS text FROM belay.snapshots WHERE session = ${sessionId}`, name),
    async saveSnapshot(name, { seq, text }) {
      await query(
        `INSERT INTO belay.snapshots SELECT id, $2, $3 FROM belay.sessions WHERE name = $1 FOR KEY SHARE
         ON CONFLICT (session) DO UPDATE SET seq = excluded.seq, body = excluded.body`,
        name,
        seq,
        text,
      );
    },

    ...sqlLookups({
      get,
      all: query,
      prefix: "belay.",
      heads: "sessions",
      isOpen: "open",
      statusInSession: "status",
      text: (column) => column,
      isLeased: () => "lease_until > belay.now()",
    }),
    count: (what) =>
      result(
        {
          queued: "SELECT count(*) AS result FROM belay.runs WHERE status = 'queued'",
          running: "SELECT count(*) AS result FROM belay.runs WHERE status = 'running'",
          interrupts: "SELECT count(*) AS result FROM belay.interrupts WHERE open",
        }[what],
      ),

    deleteSession: (name, expectedSeq) => result("SELECT belay.delete_session($1, $2) AS result", name, expectedSeq),
    repair: (name, changes) => db.transaction((query) => repair(query, name, changes)),
    checkIntegrity: () => checkIntegrity(target),
    memory: async (settings) => (await import("./postgres-memory.ts")).postgresMemory(db, target, settings),
    close: async () => void (await Promise.all([db.close(), renewals.close()])),

    cluster: {
      relay: () => openRelay(target),
      queue: async (options) => (await import("./queue.ts")).openQueue(target, options),
    },
  };
}

async function append(query: Query, name: string, batch: Batch): Promise<AppendResult> {
  const { expectedSeq, epoch, dueAt, events, blobs = [], runs = [], interrupts = [] } = batch;
  const columns = <Row>(rows: readonly Row[], ...names: (keyof Row)[]): unknown[][] =>
    names.map((column) => rows.map((row) => row[column]));
  try {
    const [row] = await query<{ result: AppendResult }>(
      "SELECT belay.append($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15) AS result",
      name,
      expectedSeq,
      epoch,
      bigintTime(dueAt),
      events,
      ...columns(blobs, "hash", "text"),
      ...columns(runs, "id", "scope", "status", "json"),
      ...columns(interrupts, "id", "scope", "open", "json"),
    );
    return row?.result as AppendResult;
  } catch (error) {
    // `belay.append` raises this code, which undoes the whole batch, when another session has one of the run ids.
    if (Object(error).code === "BL001") return "taken";
    throw error;
  }
}

async function read(query: Query, name: string, after: number, limit?: number): Promise<string[]> {
  // The last branch stands for the journal's last event, in case that has been lost.
  const rows = await query<{ seq: number; body: string }>(
    `(SELECT seq, body FROM belay.events WHERE session = ${sessionId} AND seq > $2 ORDER BY seq LIMIT $3)
     UNION ALL SELECT seq, '' FROM belay.sessions AS s
       WHERE name = $1 AND seq > $2 AND NOT EXISTS (SELECT FROM belay.events WHERE session = s.id AND seq = s.seq)
     ORDER BY seq`,
    name,
    after,
    limit,
  );
  return inPlaces(rows, after, limit);
}
