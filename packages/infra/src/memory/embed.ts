import { BelayError, type Embedder, isBelayError, type MemorySettings } from "@agent/contracts";
import type { Hit } from "./hits.ts";

/** How many memories one search embeds that were stored without this embedder. */
export const mostCaughtUp = 256;

/** Undefined while the embedder is down. */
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

/** A vector of zeros has no similarity to anything. */
export function nearEnough(
  nearest: { n: number; score: number | null }[],
  { minSimilarity = 0.2 }: MemorySettings,
): Hit[] {
  return nearest.flatMap(({ n, score }) => (score !== null && score >= minSimilarity ? { n, score } : []));
}
