import { type RunRow, type SearchQuery, type Store, yieldIfDue } from "@agent/contracts";
import { conditions } from "../stores/conditions.ts";
import { type RunRecord, runColumns, toRunRow } from "../stores/sql-lookups.ts";
import { type StoredText, textOf } from "../stores/stored-text.ts";
import { listBlocks, type SearchDialect } from "./blocks.ts";
import { type Candidates, candidatesIn } from "./candidates.ts";
import { facetKeys, termKeys } from "./grams.ts";
import type { Indexer } from "./indexer.ts";

type SearchMethods = Required<Pick<Store, "searchRuns" | "runsWithoutText" | "saveTexts">>;

/** A run's row number, and the size of its JSON. */
type Found = { n: number; bytes: number };

/**
 * One statement tests at most this many terms, in texts of at most this many bytes, so that it never takes long. What
 * passes with more of either is tested again by itself.
 */
const [termsInSql, bytesInSql] = [4, 16_384];
const foundAtOnce = 64;

/** The methods with which both SQL stores search runs. */
export function sqlSearch(dialect: SearchDialect, indexer: Indexer): SearchMethods {
  const { get, all, writeAll, prefix } = dialect;

  /** The row number below which a page begins. It is 0 if `after` has been removed, so the page is empty. */
  async function startOf(after: string | undefined): Promise<number> {
    if (after === undefined) return Number.MAX_SAFE_INTEGER;
    return (await get<{ n: number }>(`SELECT n FROM ${prefix}runs WHERE id = $1`, after))?.n ?? 0;
  }

  return {
    async searchRuns(query) {
      const { terms, since = -Infinity, until = Infinity, after } = query;
      const before = await startOf(after);
      const stored = await listBlocks(dialect);
      const unindexed = stored.slice(1).filter(({ build }) => !build).length;
      const blocks = stored.filter(
        ({ block, build }) =>
          block * dialect.blockSize < before && (!build || (build.latest >= since && build.earliest < until)),
      );
      const keys = [...facetKeys(query), ...terms.flatMap(termKeys)];
      const find = (): AsyncIterable<Found> =>
        matchesAmong(dialect, candidatesIn(dialect, blocks, keys), query, before);
      const rows = await pageOf(dialect, find, query);
      if (unindexed > 0) indexer.start(unindexed);
      return rows;
    },

    async runsWithoutText(query) {
      const sql = `SELECT n, octet_length(json) AS bytes FROM ${prefix}runs
        WHERE text_status IS DISTINCT FROM status AND n < $1 ORDER BY n DESC LIMIT $2`;
      return pageOf(dialect, async () => all<Found>(sql, await startOf(query.after), query.limit), query);
    },

    async saveTexts(texts) {
      const sql = `UPDATE ${prefix}runs SET created_at = $1, text = $2, text_status = status WHERE id = $3 AND json = $4`;
      await writeAll(texts.map(({ id, json, createdAt, text }) => [sql, createdAt, text, id, json]));
      indexer.noteWrites(texts.length);
    },
  };
}

/** The candidates below `before` that really match, newest first. */
async function* matchesAmong(
  dialect: SearchDialect,
  candidates: AsyncIterable<Candidates>,
  query: SearchQuery,
  before: number,
): AsyncGenerator<Found> {
  const { terms } = query;
  for await (const some of candidates) {
    for (let below: number | undefined = before; below !== undefined; ) {
      const passed: Passed[] = await filtered(dialect, some, query, below);
      for (const found of passed) {
        const isTested = terms.length === 0 || (terms.length <= termsInSql && found.text_bytes <= bytesInSql);
        if (isTested || (await includesAll(dialect, found.n, terms))) yield found;
      }
      below = passed[foundAtOnce - 1]?.n;
      await yieldIfDue();
    }
  }
}

type Passed = Found & { text_bytes: number };

/** The newest of the candidates below that row number which pass the tests that SQL makes. */
async function filtered(
  dialect: SearchDialect,
  some: Candidates,
  query: SearchQuery,
  below: number,
): Promise<Passed[]> {
  const { all, prefix, isAmong, position, blockSize } = dialect;
  const start = "block" in some ? some.block * blockSize : undefined;
  // Joining "" to a column keeps the database from using its index, by which it could read far more than the candidates.
  const [where, values] = conditions({
    [isAmong("n")]: "numbers" in some ? JSON.stringify(some.numbers.filter((n) => n < below)) : undefined,
    "n >= ?": start,
    "n < ?": start === undefined ? undefined : Math.min(start + blockSize, below),
    "session || '' = ?": query.session,
    "scope || '' = ?": query.scope,
    "user_id || '' = ?": query.user,
    "status || '' = ?": query.status,
    "created_at >= CAST(? AS float8)": query.since,
    "created_at < CAST(? AS float8)": query.until,
  });
  const terms = query.terms.slice(0, termsInSql);
  const hasTerms = terms.map((_, at) => `${position}(text, $${values.length + at + 1}) > 0`).join(" AND ") || "TRUE";
  const sql = `SELECT n, octet_length(json) AS bytes, octet_length(text) AS text_bytes FROM ${prefix}runs
    WHERE ${where} AND text_status = status AND (octet_length(text) > ${bytesInSql} OR ${hasTerms})
    ORDER BY n DESC LIMIT ${foundAtOnce}`;
  return all<Passed>(sql, ...values, ...terms);
}

async function includesAll(
  { get, prefix, text }: SearchDialect,
  n: number,
  terms: readonly string[],
): Promise<boolean> {
  const record = await get<{ text: StoredText | null }>(
    `SELECT ${text("text")} AS text FROM ${prefix}runs WHERE n = $1`,
    n,
  );
  const whole = textOf(record?.text ?? "");
  for (const term of terms) {
    await yieldIfDue();
    if (!whole.includes(term)) return false;
  }
  return true;
}

/** The first page of the runs that are found. It is read again if one of them is removed meanwhile, and so is never short. */
async function pageOf(
  dialect: SearchDialect,
  find: () => AsyncIterable<Found> | Promise<Found[]>,
  { limit, maxBytes = Infinity }: Pick<SearchQuery, "limit" | "maxBytes">,
): Promise<RunRow[]> {
  const { all, prefix, isAmong } = dialect;
  const sql = `SELECT ${runColumns(dialect)} FROM ${prefix}runs WHERE ${isAmong("n").replace("?", "$1")} ORDER BY n DESC`;
  for (;;) {
    const numbers: number[] = [];
    let total = 0;
    for await (const { n, bytes } of await find()) {
      total += bytes;
      if (numbers.push(n) === limit || total >= maxBytes) break;
    }
    const records = numbers.length === 0 ? [] : await all<RunRecord>(sql, JSON.stringify(numbers));
    if (records.length === numbers.length) return records.map(toRunRow);
  }
}
