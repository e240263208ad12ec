import { BelayError, type Embedder, type MemorySettings, messageOf } from "@agent/contracts";
import type { Connection } from "../stores/sqlite-connection.ts";
import { type Embedded, embed, maxBackfill, nearEnough, type Text, type VectorSearch } from "./embed.ts";

/** Search by meaning. Vectors are in an ordinary table, so that a process without sqlite-vec can still remove them. */
export async function sqliteVectorSearch(
  db: Connection,
  embedder: Embedder,
  settings: MemorySettings,
): Promise<VectorSearch<(scope: string, embedded: readonly Embedded[]) => void>> {
  try {
    db.loadExtension((await import("sqlite-vec")).getLoadablePath());
  } catch (cause) {
    const message = `sqlite-vec did not load (${messageOf(cause)}). Leave out the embedding model to search by full text.`;
    throw new BelayError("invalid_config", message, { cause });
  }
  const save = (scope: string, embedded: readonly Embedded[]): void => {
    const sql = "REPLACE INTO memory_vectors SELECT n, ?, vec_f32(?) FROM memories WHERE scope = ? AND id = ?";
    for (const { id, vector } of embedded) db.run(sql, embedder.id, JSON.stringify(vector), scope, id);
  };

  return {
    save,
    embedNew(scope, memories) {
      const sql = "SELECT 1 FROM memories JOIN memory_vectors USING (n) WHERE scope = ? AND id = ? AND embedder = ?";
      const lacking = memories.filter(({ id }) => !db.get(sql, scope, id, embedder.id));
      return embed(embedder, lacking, settings);
    },
    async search(scope, text, limit) {
      const lacking = db.all<Text>(
        "SELECT id, text FROM memories LEFT JOIN memory_vectors USING (n) WHERE scope = ? AND embedder IS NOT ? ORDER BY n DESC LIMIT ?",
        scope,
        embedder.id,
        maxBackfill,
      );
      // One request to the embedder covers the search text, which comes first, and the memories that lack a vector.
      const [wanted, ...backfilled] = await embed(embedder, [{ id: "", text }, ...lacking], settings);
      if (!wanted) return [];
      if (backfilled.length > 0) db.transaction(() => save(scope, backfilled));
      const nearest = db.all<{ n: number; score: number | null }>(
        `WITH wanted (query) AS MATERIALIZED (SELECT vec_f32(?))
         SELECT n, 1 - vec_distance_cosine(vector, query) AS score FROM wanted, memories JOIN memory_vectors USING (n)
         WHERE scope = ? AND embedder = ? AND length(vector) = length(query) ORDER BY score DESC LIMIT ?`,
        JSON.stringify(wanted.vector),
        scope,
        embedder.id,
        limit,
      );
      return nearEnough(nearest, settings);
    },
  };
}
