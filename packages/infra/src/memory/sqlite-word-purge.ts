// FTS5 only marks a removed memory as deleted. Its words stay in the index until the segments that hold them are merged.
import type { Connection } from "../stores/sqlite-connection.ts";

/** How many pages of the index one transaction writes while it merges. */
const pagesAtOnce = 32;

/** FTS5 keeps its marks of deletion from this row of its data table onwards: see FTS5_TOMBSTONE_ROWID in its source. */
const firstTombstone = 2n ** 53n;

/**
 * Call in a transaction that may remove memories. Left to itself, FTS5 answers many removals by rewriting the whole
 * index in that transaction, which holds the write lock for seconds.
 */
export function deferPurge(db: Connection): void {
  if (db.get("SELECT 1 FROM memory_words_config WHERE k = 'deletemerge' AND v = 0")) return;
  db.exec("INSERT INTO memory_words (memory_words, rank) VALUES ('deletemerge', 0)");
}

/** Takes the words of removed memories out of the index, if it has any, by rewriting it in short transactions. */
export async function purgeWords(db: Connection): Promise<void> {
  if (!db.get(`SELECT 1 FROM memory_words_data WHERE id >= ${firstTombstone} LIMIT 1`)) return;
  const changes = (): number => db.get<{ count: number }>("SELECT total_changes() AS count")?.count ?? 0;
  /** Whether there was anything to merge. A negative count begins a merge of all segments, and a positive one goes on. */
  const merge = (pages: number): Promise<boolean> =>
    db.transactionInTurn(() => {
      const before = changes();
      db.exec(`INSERT INTO memory_words (memory_words, rank) VALUES ('merge', ${pages})`);
      return changes() - before > 1;
    });
  for (let hasMore = await merge(-pagesAtOnce); hasMore; ) hasMore = await merge(pagesAtOnce);
}

/**
 * Gives a function to call after each removal. It purges once a third of the index has been removed, which keeps the
 * cost of all purges linear, and each of their transactions short.
 */
export function purgeWhenDue(db: Connection): (removed: number) => Promise<void> {
  let unpurged = 0;
  return async (removed) => {
    unpurged += removed;
    if (removed === 0 || db.get("SELECT 1 FROM memories LIMIT 1 OFFSET ?", 2 * unpurged)) return;
    unpurged = 0;
    await purgeWords(db);
  };
}
