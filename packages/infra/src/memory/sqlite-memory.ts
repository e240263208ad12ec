import { batchesOf, type LongTermMemory, type MemorySettings, type NewMemory, noSuchPage } from "@agent/contracts";
import { conditions } from "../stores/conditions.ts";
import type { Connection } from "../stores/sqlite-connection.ts";
import { erasureQueries } from "./erasure-queries.ts";
import { candidatesFor, relevanceOf } from "./hits.ts";
import { Ranking } from "./ranking.ts";
import { type Row, removedAtOnce, storable, withId } from "./rows.ts";
import { rangesOf } from "./sqlite-ranges.ts";
import { scopeWord, searchText } from "./sqlite-text-search.ts";
import { sqliteVectorSearch } from "./sqlite-vector-search.ts";
import { deferPurge, purgeWhenDue } from "./sqlite-word-purge.ts";
import { indexedWords } from "./words.ts";

/** Long-term memory in the tables of a SQLite store. It searches by meaning too if the settings have an embedder. */
export async function sqliteMemory(db: Connection, settings: MemorySettings = {}): Promise<LongTermMemory> {
  const { embedder, halfLifeDays } = settings;
  const vectors = embedder && sqliteVectorSearch(db, embedder, settings);
  const find = (scope: string, id: string): Row | undefined =>
    db.get("SELECT * FROM memories WHERE scope = ? AND id = ?", scope, id);
  const remove = (scope: string, ids: readonly string[]): number => {
    const sql = "DELETE FROM memories WHERE scope = ? AND id IN (SELECT value FROM json_each(?)) RETURNING n";
    return ids.length === 0 ? 0 : db.all(sql, scope, JSON.stringify(ids)).length;
  };

  const afterRemoving = purgeWhenDue(db);

  /** Removes one batch, which `pick` chooses under the write lock. */
  async function removeBatch(scope: string, pick: () => readonly string[]): Promise<number> {
    const removed = await db.transactionInTurn(() => {
      deferPurge(db);
      return remove(scope, pick());
    });
    await afterRemoving(removed);
    return removed;
  }

  function put(scope: string, id: string, one: NewMemory): Row {
    const { text, key, source, learnedFrom, importance = 0.5, replaces = [] } = one;
    const contradicted = replaces.filter((old) => old !== id);
    remove(scope, contradicted);
    if (key !== undefined) db.run("DELETE FROM memories WHERE scope = ? AND key = ? AND id <> ?", scope, key, id);
    const ranking = new Ranking(halfLifeDays);
    const known = find(scope, id);
    db.run(
      `INSERT INTO memories VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?6, 0, ?7)
       ON CONFLICT (scope, id) DO UPDATE SET importance = ?5, used_at = ?6`,
      scope,
      id,
      key ?? null,
      source ?? null,
      known ? Math.max(importance, ranking.importanceOf(known)) : importance,
      ranking.now,
      text,
    );
    const indexWords = "INSERT INTO memory_words (rowid, scope, words) VALUES (last_insert_rowid(), ?, ?)";
    if (!known) db.run(indexWords, scopeWord(scope), indexedWords(`${key ?? ""} ${text}`));
    const row = find(scope, id) as Row;
    if (!known && learnedFrom !== undefined) db.run("INSERT INTO memory_origins VALUES (?, ?)", row.n, learnedFrom);
    return row;
  }

  return {
    async store(scope, given, { wholeSource, signal } = {}) {
      const all = given.map((one) => withId(scope, one));
      const embedded = await vectors?.embedNew(scope, all);
      return db.transactionInTurn(() => {
        signal?.throwIfAborted();
        deferPurge(db);
        const stored = all.map((one) => put(scope, one.id, one));
        vectors?.save(scope, embedded ?? []);
        if (wholeSource !== undefined) {
          const sql =
            "DELETE FROM memories WHERE scope = ? AND source = ? AND id NOT IN (SELECT value FROM json_each(?))";
          db.run(sql, scope, storable(wholeSource), JSON.stringify(stored.map(({ id }) => id)));
        }
        return stored.map(new Ranking(halfLifeDays).toMemory);
      });
    },

    async search(scope, query, { limit, peek }) {
      const candidates = candidatesFor(limit);
      const byMeaning = query.trim() === "" ? [] : ((await vectors?.search(scope, query, candidates)) ?? []);
      const relevance = relevanceOf(searchText(db, scope, query, candidates), byMeaning);
      // The unary plus makes SQLite look the rows up by number, and not go through the whole scope by its index.
      const sql = "SELECT * FROM memories WHERE n IN (SELECT value FROM json_each(?)) AND +scope = ?";
      const ranking = new Ranking(halfLifeDays);
      const best = ranking.best(db.all<Row>(sql, JSON.stringify([...relevance.keys()]), scope), relevance, limit);
      if (peek || best.length === 0) return best.map(ranking.toMemory);
      const used = best.map(ranking.used);
      const markUsed = "UPDATE memories SET importance = ?, used_at = ?, uses = uses + 1 WHERE scope = ? AND id = ?";
      await db.transactionWhenFree(() => {
        for (const { importance, used_at, id } of used) db.run(markUsed, importance, used_at, scope, id);
      });
      return used.map(ranking.toMemory);
    },

    async list(scope, { limit, after, source }) {
      const before = after === undefined ? undefined : find(scope, after)?.n;
      if (after !== undefined && before === undefined) throw noSuchPage("memory", after);
      const [where, values] = conditions({ "scope = ?": scope, "source = ?": source, "n < ?": before });
      const sql = `SELECT * FROM memories WHERE ${where} ORDER BY n DESC LIMIT $${values.length + 1}`;
      return db.all<Row>(sql, ...values, limit).map(new Ranking(halfLifeDays).toMemory);
    },

    async remove(scope, ids) {
      let removed = 0;
      for (const batch of batchesOf(ids, removedAtOnce)) removed += await removeBatch(scope, () => batch);
      return removed;
    },

    async forget(scope, threshold) {
      const sql = "SELECT id, importance, used_at FROM memories WHERE scope = ? AND n BETWEEN ? AND ?";
      let removed = 0;
      for (const range of rangesOf(db, scope, removedAtOnce)) {
        const faded = (): string[] => new Ranking(halfLifeDays).idsBelow(threshold, db.all(sql, scope, ...range));
        removed += await removeBatch(scope, faded);
      }
      return removed;
    },

    async erase(scope, user) {
      let erased = 0;
      for (const [chosen, ...values] of erasureQueries("", "scope", scope, user)) {
        const sql = `DELETE FROM memories WHERE n IN (${chosen}) RETURNING n`;
        for (let count = removedAtOnce; count === removedAtOnce; erased += count) {
          count = await db.transactionInTurn(() => {
            deferPurge(db);
            return db.all(sql, ...values).length;
          });
          await afterRemoving(count);
        }
      }
      return erased;
    },
  };
}
