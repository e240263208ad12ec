// Runs are indexed for search in blocks of neighbouring row numbers, some time after they were stored. So storing a run
// writes no index, which FTS5 and GIN would need for each gram. The index only says which runs are worth a look, and a
// block that has none is read whole, so a search is right at any moment.
//
// A row of `run_blocks` is one build of a block's index, and `run_grams` holds its buckets. It is ready once it has
// `latest`. When any run of the block is written or removed, a trigger outdates the build by clearing its `block`.
import { yieldIfDue } from "@agent/contracts";
import type { Dialect } from "../stores/sql-lookups.ts";
import type { Statement } from "../stores/sql-repair.ts";

/** What a search needs of a database, besides what lists do. */
export type SearchDialect = Dialect & {
  /** Runs one statement that changes rows, and gives the first row that it returns. */
  writeAndGet<Row>(...statement: Statement): Promise<Row | undefined>;
  /** Runs statements that change rows, with one commit. */
  writeAll(statements: readonly Statement[]): Promise<void>;
  /** How many row numbers make a block. The schema's triggers divide by the same number. */
  blockSize: number;
  /** The condition that the column is in `?`, a JSON array of integers. */
  isAmong(column: string): string;
  /** The function that gives the `key` and `value` of each member of a JSON object. */
  members: string;
  /** The function that gives the position of one text in another, or 0. */
  position: string;
};

/** `earliest` and `latest` bound its runs' `created_at`. `leftOut` holds the places of those that it does not index. */
export type Build = { id: number; earliest: number; latest: number; leftOut: string };

/** `build` is set if the block has an index that is ready and up to date. */
export type Block = { block: number; build?: Build };

type BlockRecord = { block: number; id: number; earliest: number; latest: number | null; left_out: string };

/** Every block that holds a run, newest first. */
export async function listBlocks({ all, prefix, blockSize }: SearchDialect): Promise<Block[]> {
  const records = await all<BlockRecord>(
    `WITH RECURSIVE used (block) AS (
       SELECT max(n) / ${blockSize} FROM ${prefix}runs
       UNION ALL
       SELECT (SELECT max(n) FROM ${prefix}runs WHERE n < block * ${blockSize}) / ${blockSize} FROM used WHERE block IS NOT NULL)
     SELECT block, id, earliest, latest, left_out FROM used LEFT JOIN ${prefix}run_blocks USING (block)
     WHERE block IS NOT NULL ORDER BY block DESC`,
  );
  return records.map(({ block, id, earliest, latest, left_out: leftOut }) =>
    latest === null ? { block } : { block, build: { id, earliest, latest, leftOut } },
  );
}

/** Removes the builds that are outdated, and with them all that the index held of any run that has been removed. */
export async function removeOutdated({ all, write, prefix }: Pick<Dialect, "all" | "write" | "prefix">): Promise<void> {
  for (const { id } of await all<{ id: number }>(`SELECT id FROM ${prefix}run_blocks WHERE block IS NULL`)) {
    await write(`DELETE FROM ${prefix}run_blocks WHERE id = $1`, id);
    await yieldIfDue();
  }
}
