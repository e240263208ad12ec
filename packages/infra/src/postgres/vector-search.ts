import type { Embedder, MemorySettings } from "@agent/contracts";
import { embed, maxBackfill, nearEnough } from "../memory/embed.ts";
import type { Hit } from "../memory/hits.ts";
import type { Address } from "./address.ts";
import { type Database, type Query, withClient } from "./database.ts";
import { lockClass, schemaLock } from "./locks.ts";

type Text = { id: string; text: string };
type Embedded = { id: string; vector: number[] };

/** Search by meaning. Vectors are plain arrays, so pgvector, which only compares them faster, can be added at any time. */
export class VectorSearch {
  readonly #db: Database;
  readonly #embedder: Embedder;
  readonly #settings: MemorySettings;
  /** SQL for the cosine similarity of `vector` and `$1`. */
  readonly #similarity: string;

  private constructor(db: Database, embedder: Embedder, settings: MemorySettings, similarity: string) {
    this.#db = db;
    this.#embedder = embedder;
    this.#settings = settings;
    this.#similarity = similarity;
  }

  static async open(
    db: Database,
    address: Address,
    embedder: Embedder,
    settings: MemorySettings,
  ): Promise<VectorSearch> {
    const [found] = await withClient(address, async (query) => {
      await query(`SELECT pg_advisory_lock(${lockClass}, ${schemaLock})`);
      // pgvector may not be installed, or this user may not be allowed to add it. Search works without it.
      await query("CREATE EXTENSION IF NOT EXISTS vector").catch(() => {});
      return query<{ home: string }>(
        "SELECT extnamespace::regnamespace::text AS home FROM pg_extension WHERE extname = 'vector'",
      );
    });
    const similarity = found
      ? `nullif(1 - ${found.home}.cosine_distance(vector::${found.home}.vector, (SELECT $1::real[]::${found.home}.vector)), 'NaN')`
      : `(SELECT sum(a::float8 * b) / nullif(sqrt(sum(a::float8 * a) * sum(b::float8 * b)), 0) FROM unnest(vector, $1::real[]) AS pair (a, b))`;
    return new VectorSearch(db, embedder, settings, similarity);
  }

  /** Embeds the memories that have no vector from this embedder yet. Gives nothing while the embedder is down. */
  async embedNew(scope: string, memories: readonly Text[]): Promise<Embedded[]> {
    const known = await this.#db.query<{ id: string }>(
      `SELECT id FROM belay.memories JOIN belay.memory_vectors USING (n)
       WHERE scope = $1 AND id IN (SELECT unnest($2::text[])) AND embedder = $3`,
      scope,
      memories.map(({ id }) => id),
      this.#embedder.id,
    );
    const ids = new Set(known.map(({ id }) => id));
    return this.#embed(memories.filter(({ id }) => !ids.has(id)));
  }

  /** Stores the vectors, and skips any memory that has been removed in the meantime. */
  async save(query: Query, scope: string, embedded: readonly Embedded[]): Promise<void> {
    for (const { id, vector } of embedded) {
      await query(
        `INSERT INTO belay.memory_vectors SELECT n, $3, $4 FROM belay.memories WHERE scope = $1 AND id = $2 FOR KEY SHARE
         ON CONFLICT (n) DO UPDATE SET embedder = excluded.embedder, vector = excluded.vector`,
        scope,
        id,
        this.#embedder.id,
        vector,
      );
    }
  }

  /** The memories nearest in meaning, best first. There is no index: it compares every vector of the scope. */
  async search(scope: string, text: string, limit: number): Promise<Hit[]> {
    const { query } = this.#db;
    const lacking = await query<Text>(
      `SELECT id, text FROM belay.memories LEFT JOIN belay.memory_vectors USING (n)
       WHERE scope = $1 AND embedder IS DISTINCT FROM $2 ORDER BY n DESC LIMIT ${maxBackfill}`,
      scope,
      this.#embedder.id,
    );
    const [wanted, ...backfilled] = await this.#embed([{ id: "", text }, ...lacking]);
    if (!wanted) return [];
    await this.save(query, scope, backfilled);
    const nearest = await query<{ n: number; score: number | null }>(
      `SELECT n, ${this.#similarity} AS score FROM belay.memories JOIN belay.memory_vectors USING (n)
       WHERE scope = $2 AND embedder = $3 AND cardinality(vector) = cardinality($1::real[]) ORDER BY score DESC NULLS LAST LIMIT $4`,
      wanted.vector,
      scope,
      this.#embedder.id,
      limit,
    );
    return nearEnough(nearest, this.#settings);
  }

  async #embed(all: readonly Text[]): Promise<Embedded[]> {
    const vectors = await embed(
      this.#embedder,
      all.map(({ text }) => text),
      this.#settings,
    );
    // PostgreSQL refuses a number that is too small for a real, so the numbers are rounded here.
    return (vectors ?? []).map((vector, at) => ({ id: all[at]?.id ?? "", vector: vector.map(Math.fround) }));
  }
}
