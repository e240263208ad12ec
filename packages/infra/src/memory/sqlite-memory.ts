import { hash } from "node:crypto";
import { type LongTermMemory, type Memory, type MemorySettings, type NewMemory, noSuchPage } from "@agent/contracts";
import { type Connection, conditions, connect, inMemory } from "../stores/sqlite-connection.ts";
import { migrate } from "../stores/sqlite-schema.ts";
import { decayed, strengthened } from "./importance.ts";
import { scopeWord, searchText } from "./text-search.ts";
import { VectorSearch } from "./vector-search.ts";
import { indexedWords } from "./words.ts";

type Row = {
  n: number;
  id: string;
  key: string | null;
  source: string | null;
  importance: number;
  created_at: number;
  used_at: number;
  uses: number;
  text: string;
};

export async function temporaryDatabase(): Promise<Connection> {
  const db = await connect(inMemory);
  await migrate(db, inMemory);
  return db;
}

export async function sqliteMemory(db: Connection, settings: MemorySettings = {}): Promise<LongTermMemory> {
  const { embedder, halfLifeDays = 90 } = settings;
  const vectors = embedder && (await VectorSearch.open(db, embedder, settings));
  const importanceOf = (row: Pick<Row, "importance" | "used_at">, now = Date.now()): number =>
    decayed(row.importance, row.used_at, now, halfLifeDays);
  const find = (scope: string, id: string): Row | undefined =>
    db.get("SELECT * FROM memories WHERE scope = ? AND id = ?", scope, id);
  const remove = (scope: string, id: string): number =>
    find(scope, id) && db.run("DELETE FROM memories WHERE scope = ? AND id = ?", scope, id) ? 1 : 0;
  const toMemory = (row: Row): Memory => ({
    id: row.id,
    text: row.text,
    importance: importanceOf(row),
    ...(row.key !== null && { key: row.key }),
    ...(row.source !== null && { source: row.source }),
    createdAt: new Date(row.created_at).toISOString(),
    usedAt: new Date(row.used_at).toISOString(),
    uses: row.uses,
  });

  function put(scope: string, id: string, { text, key, source, importance = 0.5, replaces = [] }: NewMemory): Row {
    for (const old of replaces) if (old !== id) remove(scope, old);
    if (key !== undefined) db.run("DELETE FROM memories WHERE scope = ? AND key = ? AND id <> ?", scope, key, id);
    const now = Date.now();
    const known = find(scope, id);
    if (known)
      db.run(
        "UPDATE memories SET importance = ?, used_at = ? WHERE n = ?",
        Math.max(importance, importanceOf(known)),
        now,
        known.n,
      );
    else {
      db.run(
        "INSERT INTO memories VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0, ?)",
        scope,
        id,
        key ?? null,
        source ?? null,
        importance,
        now,
        now,
        text,
      );
      db.run(
        "INSERT INTO memory_words (rowid, scope, words) VALUES (last_insert_rowid(), ?, ?)",
        scopeWord(scope),
        indexedWords(`${key ?? ""} ${text}`),
      );
    }
    return find(scope, id) as Row;
  }

  return {
    async store(scope, given, { wholeSource } = {}) {
      // SQLite would end the text at a NUL.
      const all = given
        .map((one) => ({ ...one, text: one.text.replaceAll("\0", "").toWellFormed() }))
        .map((one) => ({ one, id: idOf(scope, one) }));
      const fresh = all.filter(({ id }) => vectors && !vectors.has(scope, id));
      const embedded = await vectors?.embed(fresh.map(({ one }) => one.text));
      return db.transaction(() => {
        const stored = all.map(({ one, id }) => put(scope, id, one));
        for (const [at, vector] of (embedded ?? []).entries()) vectors?.save(scope, fresh[at]?.id ?? "", vector);
        if (wholeSource !== undefined) {
          const ids = JSON.stringify(stored.map(({ id }) => id));
          db.run(
            "DELETE FROM memories WHERE scope = ? AND source = ? AND id NOT IN (SELECT value FROM json_each(?))",
            scope,
            wholeSource,
            ids,
          );
        }
        return stored.map(toMemory);
      });
    },

    async search(scope, query, { limit, peek }) {
      const candidates = Math.max(50, limit * 3);
      const byMeaning = query.trim() === "" ? [] : ((await vectors?.search(scope, query, candidates)) ?? []);
      const relevance = new Map<number, number>();
      // Each way's scores are taken as shares of its best, since their scales differ. Meaning counts double.
      for (const [hits, weight] of [
        [searchText(db, scope, query, candidates), 1],
        [byMeaning, 2],
      ] as const) {
        for (const { n, score } of hits)
          relevance.set(n, (relevance.get(n) ?? 0) + (weight * score) / (hits[0]?.score || 1));
      }
      const sql = "SELECT * FROM memories WHERE n IN (SELECT value FROM json_each(?)) AND +scope = ?";
      // One instant for all, or a tick of the clock would reorder equal matches.
      const now = Date.now();
      const scoreOf = (row: Row): number => (relevance.get(row.n) ?? 0) * (1 + 0.25 * importanceOf(row, now));
      const best = db
        .all<Row>(sql, JSON.stringify([...relevance.keys()]), scope)
        .map((row) => ({ row, score: scoreOf(row) }))
        .sort((a, b) => b.score - a.score || b.row.n - a.row.n)
        .slice(0, limit)
        .map(({ row }) => row);
      if (peek || best.length === 0) return best.map(toMemory);
      const used = best.map((row) => ({
        ...row,
        importance: strengthened(importanceOf(row, now)),
        used_at: now,
        uses: row.uses + 1,
      }));
      db.transaction(() => {
        for (const { importance, used_at, id } of used) {
          db.run(
            "UPDATE memories SET importance = ?, used_at = ?, uses = uses + 1 WHERE scope = ? AND id = ?",
            importance,
            used_at,
            scope,
            id,
          );
        }
      });
      return used.map(toMemory);
    },

    async list(scope, { limit, after, source }) {
      const before = after === undefined ? undefined : find(scope, after)?.n;
      if (after !== undefined && before === undefined) throw noSuchPage("memory", after);
      const [where, values] = conditions({ "scope = ?": scope, "source = ?": source, "n < ?": before });
      return db
        .all<Row>(`SELECT * FROM memories WHERE ${where} ORDER BY n DESC LIMIT ?`, ...values, limit)
        .map(toMemory);
    },

    remove: async (scope, ids) => db.transaction(() => ids.reduce((count, id) => count + remove(scope, id), 0)),

    forget: async (scope, threshold) =>
      db.transaction(() => {
        const rows = db.all<Pick<Row, "n" | "importance" | "used_at">>(
          "SELECT n, importance, used_at FROM memories WHERE scope = ?",
          scope,
        );
        const faded = rows.filter((row) => importanceOf(row) < threshold);
        for (const { n } of faded) db.run("DELETE FROM memories WHERE n = ?", n);
        return faded.length;
      }),
  };
}

/** From what it says, so that storing it again, as after a crash, changes nothing. */
function idOf(scope: string, { text, key, source }: NewMemory): string {
  return `m_${hash("sha256", JSON.stringify([scope, text, key, source]), "hex").slice(0, 12)}`;
}
