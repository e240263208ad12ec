import { BelayError, type Embedder, type MemorySettings, messageOf } from "@agent/contracts";
import type { Connection } from "../stores/sqlite-connection.ts";
import { embed, maxBackfill, nearEnough } from "./embed.ts";
import type { Hit } from "./hits.ts";

/** Search by meaning. Vectors are in an ordinary table, so that a process without sqlite-vec can still remove them. */
export class VectorSearch {
  readonly #db: Connection;
  readonly #embedder: Embedder;
  readonly #settings: MemorySettings;

  private constructor(db: Connection, embedder: Embedder, settings: MemorySettings) {
    this.#db = db;
    this.#embedder = embedder;
    this.#settings = settings;
  }

  static async open(db: Connection, embedder: Embedder, settings: MemorySettings): Promise<VectorSearch> {
    try {
      db.loadExtension((await import("sqlite-vec")).getLoadablePath());
    } catch (cause) {
      const message = `sqlite-vec did not load (${messageOf(cause)}). Leave out the embedding model to search by full text.`;
      throw new BelayError("invalid_config", message, { cause });
    }
    return new VectorSearch(db, embedder, settings);
  }

  /** Each text's vector, as JSON. Gives undefined while the embedder is down. */
  async embed(texts: readonly string[]): Promise<string[] | undefined> {
    return (await embed(this.#embedder, texts, this.#settings))?.map((vector) => JSON.stringify(vector));
  }

  /** Stores a memory's vector, unless the memory has been removed in the meantime. */
  save(scope: string, id: string, vector: string): void {
    const sql = "REPLACE INTO memory_vectors SELECT n, ?, vec_f32(?) FROM memories WHERE scope = ? AND id = ?";
    this.#db.run(sql, this.#embedder.id, vector, scope, id);
  }

  /** Whether the memory has a vector of this embedder. */
  has(scope: string, id: string): boolean {
    const sql = "SELECT 1 FROM memories JOIN memory_vectors USING (n) WHERE scope = ? AND id = ? AND embedder = ?";
    return this.#db.get(sql, scope, id, this.#embedder.id) !== undefined;
  }

  /** Row numbers with their cosine similarity, best first. It compares every vector of the scope. */
  async search(scope: string, query: string, limit: number): Promise<Hit[]> {
    const lacking = this.#db.all<{ id: string; text: string }>(
      "SELECT id, text FROM memories LEFT JOIN memory_vectors USING (n) WHERE scope = ? AND embedder IS NOT ? ORDER BY n DESC LIMIT ?",
      scope,
      this.#embedder.id,
      maxBackfill,
    );
    const [wanted, ...vectors] = (await this.embed([query, ...lacking.map(({ text }) => text)])) ?? [];
    if (wanted === undefined) return [];
    if (lacking.length > 0) {
      this.#db.transaction(() => {
        for (const [at, { id }] of lacking.entries()) this.save(scope, id, vectors[at] as string);
      });
    }
    const nearest = this.#db.all<{ n: number; score: number | null }>(
      `WITH wanted (query) AS MATERIALIZED (SELECT vec_f32(?))
       SELECT n, 1 - vec_distance_cosine(vector, query) AS score FROM wanted, memories JOIN memory_vectors USING (n)
       WHERE scope = ? AND embedder = ? AND length(vector) = length(query) ORDER BY score DESC LIMIT ?`,
      wanted,
      scope,
      this.#embedder.id,
      limit,
    );
    return nearEnough(nearest, this.#settings);
  }
}
