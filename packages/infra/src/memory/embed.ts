import { BelayError, type Embedder, isBelayError, type MemorySettings } from "@agent/contracts";
import type { Hit } from "./hits.ts";

/** A search also embeds memories that have no vector from the current embedder yet, up to this many. */
export const maxBackfill = 256;

/** One checked vector for each text. Gives undefined if the embedder has failed with a transient error. */
export async function embed(
  embedder: Embedder,
  texts: readonly string[],
  { onDegraded }: MemorySettings,
): Promise<number[][] | undefined> {
  let vectors: number[][];
  try {
    vectors = texts.length === 0 ? [] : await embedder.embed(texts);
  } catch (error) {
    if (!isBelayError(error) || error.class !== "transient") throw error;
    onDegraded?.(error);
    return undefined;
  }
  const lists = Array.isArray(vectors) ? vectors.map((vector) => Array.from(vector ?? [])) : [];
  if (lists.length === texts.length && lists.every((list) => list.length > 0 && list.every(Number.isFinite)))
    return lists;
  throw new BelayError("invalid_reply", `The embedder "${embedder.id}" must give one list of numbers for each text.`);
}

/** Keeps the hits that are similar enough. A null score comes from a vector of zeros, which is similar to nothing. */
export function nearEnough(
  nearest: { n: number; score: number | null }[],
  { minSimilarity = 0.2 }: MemorySettings,
): Hit[] {
  return nearest.flatMap(({ n, score }) => (score !== null && score >= minSimilarity ? { n, score } : []));
}
