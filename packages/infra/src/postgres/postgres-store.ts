import type { AppendResult, Batch, Cluster, Snapshot, Store } from "@agent/contracts";
import { textsOfRuns } from "../run-search/batch-texts.ts";
import { removeOutdated, type SearchDialect } from "../run-search/blocks.ts";
import { Indexer } from "../run-search/indexer.ts";
import { sqlSearch } from "../run-search/sql-search.ts";
import { type LeaseRecord, LeaseWatch } from "../stores/lease-watch.ts";
import { sqlDue } from "../stores/sql-due.ts";
import { sqlInbox } from "../stores/sql-inbox.ts";
import { sqlLookups } from "../stores/sql-lookups.ts";
import { inPlaces } from "../stores/stored-text.ts";
import { readAddress } from "./address.ts";
import { targetOf } from "./connection/target.ts";
import { bigintTime, Database, type Query } from "./database.ts";
import { openRelay } from "./relay.ts";
import { checkIntegrity, repair } from "./repair.ts";
import { migrate } from "./schema.ts";

type Deleted = Awaited<ReturnType<Store["deleteSession"]>>;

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
  const dialect: SearchDialect = {
    get,
    all: query,
    write: query,
    prefix: "belay.",
    heads: "sessions",
    isOpen: "open",
    isClosed: "NOT open",
    statusInSession: "status",
    text: (column) => column,
    now: "belay.now()",
    writeAndGet: get,
    writeAll: (statements) =>
      db.transaction(async (query) => {
        for (const statement of statements) await query(...statement);
      }),
    // Each write of a run's row uses up a number, so a block holds about a third as many runs.
    blockSize: 4_096,
    isAmong: (column) => `${column} = ANY (ARRAY(SELECT json_array_elements_text(?)::bigint))`,
    members: "json_each_text",
    position: "strpos",
  };
  const indexer = new Indexer(dialect);
  const leases = new LeaseWatch(dialect);

  async function finishDeletions(): Promise<void> {
    for (const { session } of await query<{ session: number }>("SELECT session FROM belay.deletions")) {
      for (let hasRows = true; hasRows; ) hasRows = await result("SELECT belay.remove_slice($1) AS result", session);
    }
    await removeOutdated(dialect);
  }
  // A process may have died while it was deleting. If this fails, the next deletion or opening tries again.
  finishDeletions().catch(() => {});

  return {
    append: (name, batch) =>
      db.use(async (query, isRepeat) => {
        const result = await append(query, name, batch);
        indexer.noteWrites(batch.runs?.length ?? 0);
        if (result === "stored" || !isRepeat) return result;
        // The connection may have broken just after the commit. In that case the journal already holds this very batch.
        const found = await read(query, name, batch.expectedSeq, batch.events.length);
        return batch.events.every((event, at) => event === found[at]) ? "stored" : result;
      }),
    read: (name, after, limit, maxBytes) => read(query, name, after, limit, maxBytes),
    async head(name) {
      const head = await get<LeaseRecord & { seq: number; due_at: number | null }>(
        "SELECT name, seq, due_at, lease_until, lease_ms, belay.now() AS now FROM belay.sessions WHERE name = $1",
        name,
      );
      if (head) await leases.notice(head);
      return head && { seq: head.seq, dueAt: head.due_at, leased: head.lease_until > head.now };
    },

    async acquire(name, ttlMs) {
      // The epoch comes from the clock, so that a deleted session's epoch is never valid for a new session of the same
      // name.
      const sql = `UPDATE belay.sessions
        SET epoch = greatest(epoch + 1, belay.now() * 1000), lease_until = belay.now() + $2, lease_ms = $2
        WHERE name = $1 AND lease_until IN (0, $3::bigint) RETURNING epoch AS result`;
      const epoch = await leases.unlessLeased(
        name,
        async (lapsed) => (await result<number | undefined>(sql, name, ttlMs, lapsed)) ?? "leased",
      );
      return epoch === "leased" ? undefined : epoch;
    },
    async renew(name, epoch, ttlMs) {
      // A renewal does not wait for the disk. If the server crashes and loses it, the lease would have run out by the
      // restart anyway.
      const [row] = await renewals.query<{ seq: number }>(
        `UPDATE belay.sessions SET lease_until = belay.now() + $3, lease_ms = $3 WHERE name = $1 AND epoch = $2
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

    ...sqlLookups(dialect),
    ...sqlSearch(dialect, indexer),
    ...sqlInbox(dialect),
    ...sqlDue(dialect, leases),
    count: (what) =>
      result(
        {
          queued: "SELECT count(*) AS result FROM belay.runs WHERE status = 'queued'",
          running: "SELECT count(*) AS result FROM belay.runs WHERE status = 'running'",
          interrupts: "SELECT count(*) AS result FROM belay.interrupts WHERE open",
        }[what],
      ),

    async deleteSession(name, expectedSeq) {
      const outcome = await leases.unlessLeased(name, (lapsed) =>
        result<Deleted>("SELECT belay.begin_deletion($1, $2, $3) AS result", name, expectedSeq, lapsed),
      );
      // This also ends a deletion that an earlier call began and could not finish.
      if (outcome === "deleted" || outcome === "missing") await finishDeletions();
      return outcome;
    },
    repair: (name, changes) => db.transaction((query) => repair(query, name, changes)),
    // The bytes are the server's to reclaim. This only removes the rows that a process which died has left.
    purge: finishDeletions,
    checkWritable: async () => void (await query("UPDATE belay.version SET version = version")),
    checkIntegrity: () => checkIntegrity(target),
    memory: async (settings) => (await import("./postgres-memory.ts")).postgresMemory(db, target, settings),
    async close() {
      await indexer.stop();
      await Promise.all([db.close(), renewals.close()]);
    },

    cluster: {
      relay: () => openRelay(target),
      queue: async (options) => (await import("./queue.ts")).openQueue(target, options),
    },
  };
}

async function append(query: Query, name: string, batch: Batch): Promise<AppendResult> {
  const { expectedSeq, epoch, dueAt, events, blobs = [], runs = [], interrupts = [] } = batch;
  const texts = textsOfRuns(batch);
  const columns = <Row>(rows: readonly Row[], ...names: (keyof Row)[]): unknown[][] =>
    names.map((column) => rows.map((row) => row[column]));
  try {
    const [row] = await query<{ result: AppendResult }>(
      "SELECT belay.append($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18) AS result",
      name,
      expectedSeq,
      epoch,
      bigintTime(dueAt),
      events,
      ...columns(blobs, "hash", "text"),
      ...columns(runs, "id", "scope", "status", "json"),
      ...columns(interrupts, "id", "scope", "open", "json"),
      ...columns(runs, "user"),
      texts.map((one) => one?.createdAt),
      texts.map((one) => one?.text),
    );
    return row?.result as AppendResult;
  } catch (error) {
    // `belay.append` raises this code, which undoes the whole batch, when another session has one of the run ids.
    if (Object(error).code === "BL001") return "taken";
    throw error;
  }
}

async function read(query: Query, name: string, after: number, limit?: number, maxBytes?: number): Promise<string[]> {
  // The second branch stands for the journal's last event, in case that has been lost.
  const rows = await query<{ seq: number; body: string }>(
    `SELECT seq, body FROM (
       SELECT seq, body, sum(octet_length(body)) OVER (ORDER BY seq) - octet_length(body) AS bytes_before FROM (
         (SELECT seq, body FROM belay.events WHERE session = ${sessionId} AND seq > $2 ORDER BY seq LIMIT $3)
         UNION ALL SELECT seq, '' FROM belay.sessions AS s
           WHERE name = $1 AND seq > $2 AND NOT EXISTS (SELECT FROM belay.events WHERE session = s.id AND seq = s.seq)
       ) AS page
     ) AS sized WHERE bytes_before < $4 ORDER BY seq`,
    name,
    after,
    limit,
    Math.ceil(Math.min(Math.max(maxBytes ?? Infinity, 1), Number.MAX_SAFE_INTEGER)),
  );
  return inPlaces(rows, after, limit);
}
