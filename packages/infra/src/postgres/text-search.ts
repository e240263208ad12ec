import { type Hit, maxRanked } from "../memory/hits.ts";
import { characterTerms, queryTerms, wordsAndStarts } from "../memory/words.ts";
import type { Query } from "./database.ts";

/** The words by which a memory is found. The SQL function `belay.stems` turns them into the `words` column. */
export function wordsOf({ key, text }: { key?: string | null; text: string }): string[] {
  return wordsAndStarts(`${key ?? ""} ${text}`);
}

/** Row numbers with their relevance, best first. */
export async function searchText(query: Query, scope: string, text: string, limit: number): Promise<Hit[]> {
  const byWords = await searchTerms(query, scope, queryTerms(text), limit);
  return byWords.length > 0 ? byWords : searchTerms(query, scope, characterTerms(text), limit);
}

/**
 * A memory scores for each term that it holds, more for a rare term, and a little less if the memory is long. Only the
 * memories that hold a rare term are ranked. If every term is common, the newest matches are.
 */
async function searchTerms(query: Query, scope: string, terms: readonly string[], limit: number): Promise<Hit[]> {
  if (terms.length === 0) return [];
  return query(
    `WITH counted AS MATERIALIZED (
       SELECT term, (SELECT count(*) FROM (SELECT FROM belay.memories WHERE words @> ARRAY[term] LIMIT ${maxRanked}) AS few) AS matches
       FROM unnest(belay.stems($1, $2)) AS term),
     terms AS MATERIALIZED (
       SELECT term, ln(1 + ${maxRanked}.0 / matches)::float8 AS weight, sum(matches) OVER (ORDER BY matches, term) < ${maxRanked} AS is_rare
       FROM counted WHERE matches > 0),
     matching AS MATERIALIZED (
       SELECT n, words FROM belay.memories
       WHERE words && (SELECT coalesce(array_agg(term) FILTER (WHERE is_rare), array_agg(term)) FROM terms) AND scope = $1),
     ranked AS (SELECT * FROM matching ORDER BY n DESC LIMIT ${maxRanked})
     SELECT n, (SELECT sum(weight) FROM terms WHERE term = ANY (words)) / ln(20 + cardinality(words)) AS score
     FROM ranked ORDER BY score DESC, n DESC LIMIT $3`,
    scope,
    terms,
    limit,
  );
}
