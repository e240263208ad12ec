import { batchesOf, type LongTermMemory, type MemorySettings, noSuchPage } from "@agent/contracts";
import { erasureQueries } from "../memory/erasure-queries.ts";
import { candidatesFor, relevanceOf } from "../memory/hits.ts";
import { Ranking } from "../memory/ranking.ts";
import { type Row, removedAtOnce, storable, withId } from "../memory/rows.ts";
import { conditions } from "../stores/conditions.ts";
import type { Target } from "./connection/target.ts";
import type { Database, Query } from "./database.ts";
import { scopeLockClass } from "./locks.ts";
import { searchText, wordsOf } from "./text-search.ts";
import { postgresVectorSearch } from "./vector-search.ts";

const columns = "n, id, key, source, importance, created_at, used_at, uses, text";

/**
 * Long-term memory in a PostgreSQL store. Keys and sources are indexed by their first 200 characters, so a query for
 * one compares that part, which uses the index, as well as the whole.
 */
export async function postgresMemory(
  db: Database,
  target: Target,
  settings: MemorySettings = {},
): Promise<LongTermMemory> {
  const { embedder, halfLifeDays } = settings;
  const vectors = embedder && (await postgresVectorSearch(db, target, embedder, settings));
  /** Runs a transaction under the scope's lock, so that two writers cannot each store a fact under the same key. */
  const writing = <T>(scope: string, work: (query: Query) => Promise<T>): Promise<T> =>
    db.transaction(async (query) => {
      await query(`SELECT pg_advisory_xact_lock(${scopeLockClass}, hashtext($1))`, scope);
      return work(query);
    });

  return {
    async store(scope, given, { wholeSource, signal } = {}) {
      const all = given.map((one) => withId(scope, one));
      const embedded = await vectors?.embedNew(scope, all);
      return writing(scope, async (query) => {
        signal?.throwIfAborted();
        const ranking = new Ranking(halfLifeDays);
        const stored: Row[] = [];
        for (const one of all) stored.push(await put(query, scope, one, ranking));
        await vectors?.save(query, scope, embedded ?? []);
        if (wholeSource !== undefined) {
          const sql = `DELETE FROM belay.memories WHERE scope = $1 AND left(source, 200) = left($2, 200) AND source = $2
                       AND id NOT IN (SELECT unnest($3::text[]))`;
          const kept = all.map(({ id }) => id);
          await query(sql, scope, storable(wholeSource), kept);
        }
        return stored.map(ranking.toMemory);
      });
    },

    async search(scope, text, { limit, peek }) {
      const candidates = candidatesFor(limit);
      const byMeaning = text.trim() === "" ? [] : ((await vectors?.search(scope, text, candidates)) ?? []);
      const relevance = relevanceOf(await searchText(db.query, scope, text, candidates), byMeaning);
      const rows = await db.query<Row>(
        `SELECT ${columns} FROM belay.memories WHERE n = ANY ($1) AND scope = $2`,
        [...relevance.keys()],
        scope,
      );
      const ranking = new Ranking(halfLifeDays);
      const best = ranking.best(rows, relevance, limit);
      if (peek || best.length === 0) return best.map(ranking.toMemory);
      const used = best.map(ranking.used);
      await db.query(
        `UPDATE belay.memories AS memory SET importance = used.importance, used_at = $3, uses = uses + 1
         FROM unnest($1::bigint[], $2::float8[]) AS used (n, importance) WHERE memory.n = used.n`,
        used.map(({ n }) => n),
        used.map(({ importance }) => importance),
        ranking.now,
      );
      return used.map(ranking.toMemory);
    },

    async list(scope, { limit, after, source }) {
      const [last] = after === undefined ? [] : await find(db.query, scope, storable(after));
      if (after !== undefined && !last) throw noSuchPage("memory", after);
      const [where, values] = conditions({
        "scope = ?": scope,
        "left(source, 200) = left(?, 200)": source && storable(source),
        "source = ?": source && storable(source),
        "n < ?": last?.n,
      });
      const sql = `SELECT ${columns} FROM belay.memories WHERE ${where} ORDER BY n DESC LIMIT $${values.length + 1}`;
      return (await db.query<Row>(sql, ...values, limit)).map(new Ranking(halfLifeDays).toMemory);
    },

    async remove(scope, ids) {
      let removed = 0;
      for (const batch of batchesOf(ids, removedAtOnce))
        removed += await writing(scope, (query) => remove(query, scope, batch));
      return removed;
    },

    async forget(scope, threshold) {
      const sql = `SELECT n, id, importance, used_at FROM belay.memories WHERE scope = $1 AND n < $2
                   ORDER BY n DESC LIMIT ${removedAtOnce}`;
      let removed = 0;
      for (let before: number | undefined = Number.MAX_SAFE_INTEGER; before !== undefined; ) {
        const page: { count: number; next?: number } = await writing(scope, async (query) => {
          const rows = await query<Row>(sql, scope, before);
          const count = await remove(query, scope, new Ranking(halfLifeDays).idsBelow(threshold, rows));
          return { count, next: rows[removedAtOnce - 1]?.n };
        });
        removed += page.count;
        before = page.next;
      }
      return removed;
    },

    async erase(scope, user) {
      let erased = 0;
      for (const [chosen, ...values] of erasureQueries("belay.", 'scope COLLATE "C"', scope, user)) {
        const sql = `DELETE FROM belay.memories WHERE n IN (${chosen}) RETURNING n`;
        // A batch can come short because another process has removed some of it, so only an empty one is the last.
        for (let count = 1; count > 0; erased += count) count = (await db.query(sql, ...values)).length;
      }
      return erased;
    },
  };
}

function find(query: Query, scope: string, id: string): Promise<Row[]> {
  return query(`SELECT ${columns} FROM belay.memories WHERE scope = $1 AND id = $2`, scope, id);
}

async function remove(query: Query, scope: string, ids: readonly string[]): Promise<number> {
  if (ids.length === 0) return 0;
  const sql = "DELETE FROM belay.memories WHERE scope = $1 AND id IN (SELECT unnest($2::text[])) RETURNING n";
  return (await query(sql, scope, ids.map(storable))).length;
}

async function put(query: Query, scope: string, one: ReturnType<typeof withId>, ranking: Ranking): Promise<Row> {
  const { id, text, key, source, learnedFrom, importance = 0.5, replaces = [] } = one;
  const contradicted = replaces.filter((old) => old !== id);
  await remove(query, scope, contradicted);
  if (key !== undefined) {
    const sql =
      "DELETE FROM belay.memories WHERE scope = $1 AND left(key, 200) = left($2, 200) AND key = $2 AND id <> $3";
    await query(sql, scope, key, id);
  }
  const [known] = await find(query, scope, id);
  const [row] = await query<Row>(
    `INSERT INTO belay.memories VALUES (DEFAULT, $1, $2, $3, $4, $5, $6, $6, 0, $7, belay.stems($1, $8))
     ON CONFLICT (scope, id) DO UPDATE SET importance = $5, used_at = $6 RETURNING ${columns}`,
    scope,
    id,
    key,
    source,
    Math.max(importance, known ? ranking.importanceOf(known) : 0),
    ranking.now,
    text,
    wordsOf(one),
  );
  if (!known && learnedFrom !== undefined)
    await query("INSERT INTO belay.memory_origins VALUES ($1, $2)", row?.n, learnedFrom);
  return row as Row;
}
