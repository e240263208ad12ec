import { BelayError, type Embedder, isBelayError, type MemorySettings } from "@agent/contracts";
import type { Hit } from "./hits.ts";

/** A search also embeds memories that have no vector from the current embedder yet, up to this many. */
export const maxBackfill = 256;

const restMs = 30_000;

export type Text = { id: string; text: string };
export type Embedded = { id: string; vector: number[] };

/** Search by meaning, as each database offers it. `Save` differs, because SQLite's transactions are synchronous. */
export type VectorSearch<Save> = {
  /** Embeds the memories that have no vector from this embedder yet. Gives nothing while the embedder is down. */
  embedNew(scope: string, memories: readonly Text[]): Promise<Embedded[]>;
  /** Stores vectors, and skips any memory that has been removed in the meantime. */
  save: Save;
  /** The memories nearest in meaning, best first. There is no index: it compares every vector of the scope. */
  search(scope: string, text: string, limit: number): Promise<Hit[]>;
};

/** One checked vector for each text. Gives none if the embedder has failed with a transient error. */
export async function embed(
  embedder: Embedder,
  scope: string,
  texts: readonly Text[],
  settings: MemorySettings,
): Promise<Embedded[]> {
  let vectors: number[][];
  try {
    const plain = texts.map(({ text }) => text);
    vectors = plain.length === 0 ? [] : await (embedder.embedFor?.(scope, plain) ?? embedder.embed(plain));
  } catch (error) {
    if (!isBelayError(error) || error.class !== "transient") throw error;
    settings.onDegraded?.(error);
    return [];
  }
  const lists = Array.isArray(vectors) ? vectors.map((vector) => Array.from(vector ?? [])) : [];
  // Both databases keep 32-bit floats. PostgreSQL refuses a number that is too small for one, so it is rounded here.
  if (lists.length === texts.length && lists.every((list) => list.length > 0 && list.every(Number.isFinite)))
    return lists.map((list, at) => ({ id: texts[at]?.id ?? "", vector: list.map(Math.fround) }));
  throw new BelayError("invalid_reply", `The embedder "${embedder.id}" must give one list of numbers for each text.`);
}

/**
 * Gives an `embed` for new memories, which leaves the embedder alone for a while after it has failed. A document is
 * stored in hundreds of batches, and each would otherwise wait for its own timeout. Searches add the missing vectors.
 */
export function embedUnlessDown(
  embedder: Embedder,
  settings: MemorySettings,
): (scope: string, texts: readonly Text[]) => Promise<Embedded[]> {
  /** By scope if each has a key of its own, since one key's rate limit says nothing of another's. Oldest first. */
  const downUntil = new Map<string, number>();
  return async (scope, texts) => {
    for (const [key, until] of downUntil) {
      if (performance.now() < until) break;
      downUntil.delete(key);
    }
    const key = embedder.embedFor ? scope : "";
    if (downUntil.has(key)) return [];
    const embedded = await embed(embedder, scope, texts, settings);
    if (embedded.length < texts.length && !downUntil.has(key)) downUntil.set(key, performance.now() + restMs);
    return embedded;
  };
}

/** Keeps the hits that are similar enough. A null score comes from a vector of zeros, which is similar to nothing. */
export function nearEnough(
  nearest: { n: number; score: number | null }[],
  { minSimilarity = 0.2 }: MemorySettings,
): Hit[] {
  return nearest.flatMap(({ n, score }) => (score !== null && score >= minSimilarity ? { n, score } : []));
}
