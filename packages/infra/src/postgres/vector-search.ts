import type { Embedder, MemorySettings } from "@agent/contracts";
import {
  type Embedded,
  embed,
  embedUnlessDown,
  maxBackfill,
  nearEnough,
  type Text,
  type VectorSearch,
} from "../memory/embed.ts";
import type { Target } from "./connection/target.ts";
import { type Database, type Query, withClient } from "./database.ts";
import { lockClass, schemaLock } from "./locks.ts";

type Save = (query: Query, scope: string, embedded: readonly Embedded[]) => Promise<void>;

/** Search by meaning. Vectors are plain arrays, so pgvector, which only compares them faster, can be added at any time. */
export async function postgresVectorSearch(
  { query }: Database,
  target: Target,
  embedder: Embedder,
  settings: MemorySettings,
): Promise<VectorSearch<Save>> {
  const [found] = await withClient(target, async (query) => {
    await query(`SELECT pg_advisory_lock(${lockClass}, ${schemaLock})`);
    // pgvector may not be installed, or this user may not be allowed to add it. Search works without it.
    await query("CREATE EXTENSION IF NOT EXISTS vector").catch(() => {});
    return query<{ home: string }>(
      "SELECT extnamespace::regnamespace::text AS home FROM pg_extension WHERE extname = 'vector'",
    );
  });
  // SQL for the cosine similarity of `vector` and `$1`.
  const similarity = found
    ? `nullif(1 - ${found.home}.cosine_distance(vector::${found.home}.vector, (SELECT $1::real[]::${found.home}.vector)), 'NaN')`
    : `(SELECT sum(a::float8 * b) / nullif(sqrt(sum(a::float8 * a) * sum(b::float8 * b)), 0) FROM unnest(vector, $1::real[]) AS pair (a, b))`;
  const save: Save = async (query, scope, embedded) => {
    for (const { id, vector } of embedded) {
      await query(
        `INSERT INTO belay.memory_vectors SELECT n, $3, $4 FROM belay.memories WHERE scope = $1 AND id = $2 FOR KEY SHARE
         ON CONFLICT (n) DO UPDATE SET embedder = excluded.embedder, vector = excluded.vector`,
        scope,
        id,
        embedder.id,
        vector,
      );
    }
  };

  const embedLacking = embedUnlessDown(embedder, settings);

  return {
    save,
    async embedNew(scope, memories) {
      const known = await query<{ id: string }>(
        `SELECT id FROM belay.memories JOIN belay.memory_vectors USING (n)
       WHERE scope = $1 AND id IN (SELECT unnest($2::text[])) AND embedder = $3`,
        scope,
        memories.map(({ id }) => id),
        embedder.id,
      );
      const ids = new Set(known.map(({ id }) => id));
      const lacking = memories.filter(({ id }) => !ids.has(id));
      return embedLacking(scope, lacking);
    },
    async search(scope, text, limit) {
      const lacking = await query<Text>(
        `SELECT id, text FROM belay.memories LEFT JOIN belay.memory_vectors USING (n)
       WHERE scope = $1 AND embedder IS DISTINCT FROM $2 ORDER BY n DESC LIMIT ${maxBackfill}`,
        scope,
        embedder.id,
      );
      // One request to the embedder covers the search text, which comes first, and the memories that lack a vector.
      const [wanted, ...backfilled] = await embed(embedder, scope, [{ id: "", text }, ...lacking], settings);
      if (!wanted) return [];
      await save(query, scope, backfilled);
      const nearest = await query<{ n: number; score: number | null }>(
        `SELECT n, ${similarity} AS score FROM belay.memories JOIN belay.memory_vectors USING (n)
       WHERE scope = $2 AND embedder = $3 AND cardinality(vector) = cardinality($1::real[]) ORDER BY score DESC NULLS LAST LIMIT $4`,
        wanted.vector,
        scope,
        embedder.id,
        limit,
      );
      return nearEnough(nearest, settings);
    },
  };
}
