/** A row's number and its relevance. */
export type Hit = { n: number; score: number };

/** Ranking costs time for each match, so a text search ranks about this many at most. */
export const mostRanked = 4_000;

/** How many hits each way of searching is asked for. */
export function candidatesFor(limit: number): number {
  return Math.max(50, limit * 3);
}

/** By row number. Each way's scores are taken as shares of its best, since their scales differ. Meaning counts double. */
export function relevanceOf(byText: readonly Hit[], byMeaning: readonly Hit[]): Map<number, number> {
  const relevance = new Map<number, number>();
  for (const [hits, weight] of [
    [byText, 1],
    [byMeaning, 2],
  ] as const) {
    for (const { n, score } of hits)
      relevance.set(n, (relevance.get(n) ?? 0) + (weight * score) / (hits[0]?.score || 1));
  }
  return relevance;
}
