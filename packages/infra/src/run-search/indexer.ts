import { yieldIfDue } from "@agent/contracts";
import { type StoredText, textOf } from "../stores/stored-text.ts";
import { listBlocks, removeOutdated, type SearchDialect } from "./blocks.ts";
import { buckets, encodePlaces, Postings } from "./postings.ts";

type TextRecord = {
  n: number;
  created_at: number | null;
  text: StoredText | null;
  session: string;
  scope: string | null;
  user_id: string | null;
  status: string;
};

/** So many rows are written for each block that may be built, which bounds what indexing costs a busy store. */
const writesPerBuild = 1_024;
const [rowsAtOnce, bucketsAtOnce, longestIndexed] = [64, 32, 100_000];

/** A build that is not ready after this long is taken to be that of a process which died. */
const longestBuildMs = 60_000;

/** Builds the index of each block that lacks one, in the background. The newest block is still filling, and gets none. */
export class Indexer {
  readonly #dialect: SearchDialect;
  #writes = 0;
  #allowance = 0;
  #working: Promise<void> | undefined;
  #isStopped = false;

  constructor(dialect: SearchDialect) {
    this.#dialect = dialect;
  }

  /** Call it when this many rows of runs have been written. */
  noteWrites(count: number): void {
    this.#writes += count;
    if (this.#writes < writesPerBuild) return;
    this.start(Math.floor(this.#writes / writesPerBuild));
    this.#writes %= writesPerBuild;
  }

  /** Begins to build up to this many more blocks. */
  start(blocks: number): void {
    if (this.#isStopped) return;
    this.#allowance += blocks;
    this.#working ??= this.#work()
      // A block without an index only makes a search slower, and that search starts this again.
      .catch(() => {})
      .then(() => {
        [this.#working, this.#allowance] = [undefined, 0];
      });
  }

  /** Resolves once the block that is being built is ready. No other is begun. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#working;
  }

  async #work(): Promise<void> {
    const dialect = this.#dialect;
    const { write, prefix, now } = dialect;
    await write(
      `UPDATE ${prefix}run_blocks SET block = NULL WHERE latest IS NULL AND abs(${now} - begun_at) > ${longestBuildMs}`,
    );
    await removeOutdated(dialect);
    // Runs that are stored meanwhile can fill further blocks, so the list is read until it has nothing new.
    const tried = new Set<number>();
    while (this.#allowance > 0) {
      const next = (await listBlocks(dialect)).slice(1).find(({ block, build }) => !build && !tried.has(block));
      if (!next) return;
      tried.add(next.block);
      const id = await begin(dialect, next.block);
      if (id !== undefined) {
        this.#allowance--;
        await build(dialect, next.block, id);
      }
      if (this.#isStopped) return;
      await yieldIfDue();
    }
  }
}

/** Gives the id of a new build. There is none if another process has begun one, or a run has yet to get its text. */
async function begin(dialect: SearchDialect, block: number): Promise<number | undefined> {
  const { get, writeAndGet, prefix, now, blockSize } = dialect;
  const lacksText = `SELECT n FROM ${prefix}runs WHERE text_status IS DISTINCT FROM status AND n >= $1 AND n < $2 LIMIT 1`;
  if (await get(lacksText, block * blockSize, (block + 1) * blockSize)) return undefined;
  const sql = `INSERT INTO ${prefix}run_blocks (block, begun_at) VALUES ($1, ${now}) ON CONFLICT DO NOTHING RETURNING id`;
  return (await writeAndGet<{ id: number }>(sql, block))?.id;
}

async function build(dialect: SearchDialect, block: number, id: number): Promise<void> {
  const { write, prefix, members, blockSize } = dialect;
  const postings = new Postings();
  const times: number[] = [];
  for await (const { n, created_at, text, user_id: user, ...facets } of textsIn(dialect, block)) {
    postings.add(n % blockSize, text === null ? undefined : textOf(text), { ...facets, user });
    times.push(created_at ?? 0);
    await yieldIfDue();
  }
  // Nothing is added to a build that is outdated, since it may hold the text of a run that has just been erased.
  const insert = `INSERT INTO ${prefix}run_grams SELECT build.id, CAST(key AS integer), value
    FROM ${prefix}run_blocks AS build, ${members}($1) WHERE build.id = $2 AND block IS NOT NULL ON CONFLICT DO NOTHING`;
  for (let first = 0; first < buckets; first += bucketsAtOnce) {
    const texts: Record<number, string> = {};
    for (let bucket = first; bucket < first + bucketsAtOnce; bucket++) {
      texts[bucket] = postings.bucketText(bucket);
      await yieldIfDue();
    }
    await write(insert, JSON.stringify(texts), id);
  }
  await write(
    `UPDATE ${prefix}run_blocks SET earliest = $1, latest = $2, left_out = $3 WHERE id = $4 AND block IS NOT NULL`,
    Math.min(...times, Number.MAX_SAFE_INTEGER),
    Math.max(...times, 0),
    encodePlaces(postings.leftOut),
    id,
  );
}

async function* textsIn(dialect: SearchDialect, block: number): AsyncGenerator<TextRecord> {
  const { all, prefix, text, blockSize } = dialect;
  const sql = `SELECT n, created_at, session, scope, user_id, status,
      CASE WHEN octet_length(text) <= ${longestIndexed} THEN ${text("text")} END AS text
    FROM ${prefix}runs WHERE n >= $1 AND n < $2 ORDER BY n LIMIT ${rowsAtOnce}`;
  for (let from = block * blockSize; ; ) {
    const records = await all<TextRecord>(sql, from, (block + 1) * blockSize);
    yield* records;
    const last = records[rowsAtOnce - 1];
    if (!last) return;
    from = last.n + 1;
  }
}
