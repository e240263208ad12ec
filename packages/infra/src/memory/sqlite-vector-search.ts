import { batchesOf, type Embedder, type MemorySettings, yieldIfDue } from "@agent/contracts";
import type { Connection } from "../stores/sqlite-connection.ts";
import {
  type Embedded,
  embed,
  embedUnlessDown,
  maxBackfill,
  nearEnough,
  type Text,
  type VectorSearch,
} from "./embed.ts";
import type { Hit } from "./hits.ts";
import { rangesOf } from "./sqlite-ranges.ts";

/** How many vectors are read, and written, before other work gets its turn. */
const [scannedAtOnce, savedAtOnce] = [2_000, 32];

/** Search by meaning. Vectors are 32-bit floats in an ordinary table, compared by libSQL's own functions. */
export function sqliteVectorSearch(
  db: Connection,
  embedder: Embedder,
  settings: MemorySettings,
): VectorSearch<(scope: string, embedded: readonly Embedded[]) => void> {
  const save = (scope: string, embedded: readonly Embedded[]): void => {
    const sql = "REPLACE INTO memory_vectors SELECT n, ?, vector32(?) FROM memories WHERE scope = ? AND id = ?";
    for (const { id, vector } of embedded) db.run(sql, embedder.id, JSON.stringify(vector), scope, id);
  };

  const embedLacking = embedUnlessDown(embedder, settings);

  async function newestLacking(scope: string): Promise<Text[]> {
    const sql = `SELECT id, text FROM memories LEFT JOIN memory_vectors USING (n)
                 WHERE scope = ? AND n BETWEEN ? AND ? AND embedder IS NOT ? ORDER BY n DESC LIMIT ?`;
    const lacking: Text[] = [];
    for (const range of rangesOf(db, scope, scannedAtOnce)) {
      lacking.push(...db.all<Text>(sql, scope, ...range, embedder.id, maxBackfill - lacking.length));
      if (lacking.length === maxBackfill) break;
      await yieldIfDue();
    }
    return lacking;
  }

  async function nearest(scope: string, vector: readonly number[], limit: number): Promise<Hit[]> {
    const sql = `WITH wanted (query) AS MATERIALIZED (SELECT vector32(?))
                 SELECT n, 1 - vector_distance_cos(vector, query) AS score FROM wanted, memories JOIN memory_vectors USING (n)
                 WHERE scope = ? AND n BETWEEN ? AND ? AND embedder = ? AND length(vector) = length(query)
                 ORDER BY score DESC LIMIT ?`;
    const wanted = JSON.stringify(vector);
    const hits: Hit[] = [];
    for (const range of rangesOf(db, scope, scannedAtOnce)) {
      hits.push(...nearEnough(db.all(sql, wanted, scope, ...range, embedder.id, limit), settings));
      await yieldIfDue();
    }
    return hits.sort((a, b) => b.score - a.score).slice(0, limit);
  }

  return {
    save,
    embedNew(scope, memories) {
      const sql = "SELECT 1 FROM memories JOIN memory_vectors USING (n) WHERE scope = ? AND id = ? AND embedder = ?";
      return embedLacking(
        scope,
        memories.filter(({ id }) => !db.get(sql, scope, id, embedder.id)),
      );
    },
    async search(scope, text, limit) {
      // One request to the embedder covers the search text, which comes first, and the memories that lack a vector.
      const texts = [{ id: "", text }, ...(await newestLacking(scope))];
      const [wanted, ...backfilled] = await embed(embedder, scope, texts, settings);
      if (!wanted) return [];
      for (const batch of batchesOf(backfilled, savedAtOnce)) await db.transactionInTurn(() => save(scope, batch));
      return nearest(scope, wanted.vector, limit);
    },
  };
}
