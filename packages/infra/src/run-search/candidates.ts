import { yieldIfDue } from "@agent/contracts";
import { type StoredText, textOf } from "../stores/stored-text.ts";
import type { Block, SearchDialect } from "./blocks.ts";
import { bucketOf, decodePlaces, placesIn } from "./postings.ts";

/** Runs that may match: all of one block, or those that have these row numbers. */
export type Candidates = { block: number } | { numbers: number[] };

/** A key of the query. `kept` is the share of the candidates that it left when it was last looked up. */
type Key = { key: number; kept: number };

/** The first group of blocks is small, since a common word fills a page from it. */
const [firstGroup, largestGroup] = [2, 32];

/** A group's keys are looked up one at a time, until so few runs are left that it is quicker to read them. */
const [mostLookups, fewRuns] = [16, 16];
const mostNumbers = 1_024;

/** The runs of these blocks that may have all of the keys, newest first. */
export async function* candidatesIn(
  dialect: SearchDialect,
  blocks: readonly Block[],
  queryKeys: readonly number[],
): AsyncGenerator<Candidates> {
  const keys = [...new Set(queryKeys)].map((key) => ({ key, kept: 0.9 }));
  for (let start = 0, size = firstGroup; start < blocks.length; ) {
    const group = blocks.slice(start, start + size);
    const narrowed = await narrow(dialect, group, keys);
    let numbers: number[] = [];
    for (const { block, build } of group) {
      const places = build && narrowed.get(build.id);
      if (!places) {
        yield* inChunks(numbers);
        numbers = [];
        yield { block };
        continue;
      }
      for (const place of [...places, ...decodePlaces(build.leftOut)]) numbers.push(block * dialect.blockSize + place);
    }
    yield* inChunks(numbers);
    [start, size] = [start + size, Math.min(size * 4, largestGroup)];
  }
}

function* inChunks(numbers: number[]): Generator<Candidates> {
  numbers.sort((a, b) => b - a);
  for (let at = 0; at < numbers.length; at += mostNumbers) yield { numbers: numbers.slice(at, at + mostNumbers) };
}

/**
 * By build, the places that the keys leave. A build is absent if it was removed before anything was read from it. The
 * keys that ruled out most in the last group are tried first.
 */
async function narrow(dialect: SearchDialect, group: readonly Block[], keys: Key[]): Promise<Map<number, number[]>> {
  const { all, prefix, text, isAmong, blockSize } = dialect;
  const sql = `SELECT build, ${text("postings")} AS postings FROM ${prefix}run_grams
    WHERE ${isAmong("build").replace("?", "$1")} AND bucket = $2`;
  const narrowed = new Map<number, number[]>();
  let builds = group.flatMap(({ build }) => build?.id ?? []);
  let count = builds.length * blockSize;
  for (const one of keys.sort((a, b) => a.kept - b.kept).slice(0, mostLookups)) {
    if (count <= fewRuns) break;
    const records = await all<{ build: number; postings: StoredText }>(sql, JSON.stringify(builds), bucketOf(one.key));
    for (const { build, postings } of records)
      narrowed.set(build, inBoth(placesIn(textOf(postings), one.key), narrowed.get(build)));
    builds = builds.filter((id) => narrowed.get(id)?.length);
    const left = builds.reduce((sum, id) => sum + (narrowed.get(id)?.length ?? 0), 0);
    [one.kept, count] = [left / count, left];
    await yieldIfDue();
  }
  return narrowed;
}

/** The places that are in both of two rising lists. No second list stands for every place. */
function inBoth(places: number[], others: number[] | undefined): number[] {
  if (!others) return places;
  let at = 0;
  return places.filter((place) => {
    while ((others[at] ?? Infinity) < place) at++;
    return others[at] === place;
  });
}
