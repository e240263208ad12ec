import { hash } from "node:crypto";
import type { Connection } from "../stores/sqlite-connection.ts";
import { type Hit, maxRanked } from "./hits.ts";
import { characterTerms, queryTerms } from "./words.ts";

/** How many common words a search uses for ranking, at most. Each costs a pass over all of its matches. */
const maxCommonTerms = 6;

/** One word that stands for the scope in the index. It only narrows the search: rows are read by their real scope. */
export function scopeWord(scope: string): string {
  // Digits, because letters would be stemmed.
  return BigInt(`0x${hash("sha256", scope, "hex").slice(0, 16)}`).toString();
}

/** Row numbers with their relevance, best first. */
export function searchText(db: Connection, scope: string, query: string, limit: number): Hit[] {
  const within = (terms: readonly string[], operator = "OR"): string => `words : (${terms.join(` ${operator} `)})`;
  const inScope = `scope : "${scopeWord(scope)}"`;
  /** How many memories match, counting only the newest `maxRanked`, and the row number of the oldest of those. */
  const newest = (match: string): { count: number; oldest: number } =>
    db.get(
      `SELECT count(*) AS count, min(rowid) AS oldest FROM (SELECT rowid FROM memory_words WHERE memory_words MATCH ? ORDER BY rowid DESC LIMIT ?)`,
      `${inScope} AND ${match}`,
      maxRanked,
    ) as { count: number; oldest: number };

  const found = (all: readonly string[]): { term: string; count: number }[] => {
    // Each term is quoted, so that nothing in a query is read as FTS5 syntax.
    const terms = all.map((term) => term.replace(/^[^*]+/, '"$&"'));
    return terms.map((term) => ({ term, ...newest(within([term])) })).filter(({ count }) => count > 0);
  };
  const byWords = found(queryTerms(query));
  const counted = byWords.length > 0 ? byWords : found(characterTerms(query));
  if (counted.length === 0) return [];

  // The rarest words choose the candidates. The commoner words only add to the scores of those.
  counted.sort((a, b) => a.count - b.count);
  const rare: string[] = [];
  let total = 0;
  for (const { term, count } of counted) {
    total += count;
    if (total < maxRanked) rare.push(term);
  }
  const every = counted.slice(0, rare.length + maxCommonTerms).map(({ term }) => term);
  const rank = (match: string, oldest = 0): Hit[] =>
    db.all(
      `SELECT rowid AS n, -bm25(memory_words, 0, 1) AS score FROM memory_words WHERE memory_words MATCH ? AND rowid >= ? ORDER BY score DESC, n DESC LIMIT ?`,
      `${inScope} AND ${match}`,
      oldest,
      limit,
    );
  if (rare.length === every.length) return rank(within(every));
  if (rare.length > 0) return rank(`${within(rare)} AND ${within(every)}`);

  // Every word is common, so rank the newest memories that hold all of them, or else the newest that hold any.
  const together = newest(within(every, "AND"));
  return together.count > 0
    ? rank(within(every, "AND"), together.oldest)
    : rank(within(every), newest(within(every)).oldest);
}
