/** A memory that a search has found: its row number `n`, and how well it matches. */
export type Hit = { n: number; score: number };

/** Ranking costs time for each match, so a text search ranks about this many at most. */
export const maxRanked = 4_000;

/** How many hits to ask of the text search and of the vector search, before they are merged and cut to `limit`. */
export function candidatesFor(limit: number): number {
  return Math.max(50, limit * 3);
}

/**
 * Merges the two searches into one relevance for each row number. Their scales differ, so each score is divided by the
 * best of its search. Meaning counts twice as much as text.
 */
export function relevanceOf(byText: readonly Hit[], byMeaning: readonly Hit[]): Map<number, number> {
  const relevance = new Map<number, number>();
  const add = (hits: readonly Hit[], weight: number): void => {
    const best = hits[0]?.score || 1;
    for (const { n, score } of hits) relevance.set(n, (relevance.get(n) ?? 0) + (weight * score) / best);
  };
  add(byText, 1);
  add(byMeaning, 2);
  return relevance;
}
