// Deleting a row does not take its text out of the file. `secure_delete` overwrites the row where it is now, but when
// SQLite moves rows between pages, it leaves copies in the unused middle of the old page. So once anything has been
// removed, an erasure or closing the store zeroes that part of every page. VACUUM would do too, but it locks out every
// other writer for as long as it takes to copy the whole file. The layout of a page is in
// sqlite.org/fileformat.html#b_tree_pages.
import { setTimeout as sleep } from "node:timers/promises";
import { BelayError, messageOf, yieldIfDue } from "@agent/contracts";
import { removeOutdated } from "../run-search/blocks.ts";
import type { Connection } from "./sqlite-connection.ts";

type Layout = { page_size: number; page_count: number; auto_vacuum: number };
type Page = { pgno: number; data: ArrayBuffer };

const pagesAtOnce = 256;

/** The length of a B-tree page's header, by the page's first byte. */
const headerBytes: Record<number, number | undefined> = { 2: 12, 5: 12, 10: 8, 13: 8 };

/**
 * Rewrites a file from before `secure_delete` was on, once. Such a file also has old text in its free pages and at the
 * ends of its overflow pages. If that fails, the store still works, and the next opening tries again.
 */
export function rewriteIfOld(db: Connection, path: string): void {
  if (!db.get("SELECT 1 FROM upkeep WHERE needs_rewrite")) return;
  try {
    // libsql would otherwise build the copy in memory.
    db.exec("PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = DEFAULT");
    db.transaction(() => db.run("UPDATE upkeep SET needs_rewrite = 0"));
    db.checkpoint();
  } catch (error) {
    process.emitWarning(
      `${path} could not be rewritten, so it may keep the text of deleted sessions. ${messageOf(error)}`,
    );
  }
}

/** Takes what has been removed out of the file and its log. Other processes can go on using the file meanwhile. */
export async function eraseRemoved(db: Connection): Promise<void> {
  const pending = db.get<{ removals: number }>("SELECT removals FROM upkeep WHERE removals > erased");
  if (!pending) return;
  await (await import("../memory/sqlite-word-purge.ts")).purgeWords(db);
  await removeOutdated({ all: db.all, write: (...sql) => db.transactionInTurn(() => db.run(...sql)), prefix: "" });
  for (let first = 2; first <= pageCount(db); first += pagesAtOnce) {
    const numbers = Array.from({ length: pagesAtOnce }, (_, at) => first + at);
    // Pages are searched without the write lock, so those that are found are read again under it.
    const found = cleanedPages(db, numbers).map(({ pgno }) => pgno);
    if (found.length > 0) await db.transactionInTurn(() => clean(db, found));
    await yieldIfDue();
  }
  await db.transactionWhenFree(() => db.run("UPDATE upkeep SET erased = max(erased, ?)", pending.removals));
  // The log holds earlier versions of the pages. A process that keeps it in use for longer empties it when it closes.
  await emptyLog(db, 100);
}

/** As `eraseRemoved`, but it rejects unless nothing is left. A tenant may be shown why, so no path is named. */
export async function purge(db: Connection): Promise<void> {
  await eraseRemoved(db);
  if (db.get("SELECT 1 FROM upkeep WHERE needs_rewrite")) {
    const message =
      "The rows are gone, but the SQLite file has yet to be rewritten, and may hold their bytes. Free twice its size on that disk, and open it again.";
    throw new BelayError("erasure_unfinished", message);
  }
  if (await emptyLog(db, 400)) return;
  const message =
    "The rows are gone, but a long read, such as a backup, keeps their bytes in the SQLite file and its log. Erase again once it has ended, or leave it to the sweep.";
  throw new BelayError("erasure_unfinished", message);
}

/** Tries every 10 ms, since readers and writers get in the way. Tells whether the log was emptied. */
async function emptyLog(db: Connection, attempts: number): Promise<boolean> {
  for (let attempt = 0; attempt < attempts; attempt++) {
    if (db.checkpoint()) return true;
    await sleep(10);
  }
  return false;
}

function clean(db: Connection, numbers: number[]): void {
  for (const { pgno, data } of cleanedPages(db, numbers))
    db.run("UPDATE sqlite_dbpage SET data = unhex(?) WHERE pgno = ?", Buffer.from(data).toString("hex"), pgno);
}

/** Those of these pages that hold leftovers, as they should be written back. */
function cleanedPages(db: Connection, numbers: number[]): Page[] {
  const { page_size, page_count, auto_vacuum } = db.get(
    "SELECT * FROM pragma_page_size, pragma_page_count, pragma_auto_vacuum",
  ) as Layout;
  // Overflow pages and the lists of free pages begin with a page number, so a B-tree page is known by beginning with a
  // larger one. With `auto_vacuum` there are also pointer maps, which begin with a byte up to 5. Interior pages, which
  // hold only keys, begin the same way and are then left alone.
  const above = Math.max(page_count, auto_vacuum ? 0x05ffffff : 0);
  // SQLite never uses the page at 1 GiB, where it takes its locks.
  const usable = numbers.filter((pgno) => pgno !== 2 ** 30 / page_size + 1);
  const sql = `SELECT pgno, data FROM json_each(?) CROSS JOIN sqlite_dbpage ON pgno = value
    WHERE substr(data, 1, 4) > unhex(?)`;
  return db
    .all<Page>(sql, JSON.stringify(usable), above.toString(16).padStart(8, "0"))
    .filter(({ data }) => zeroUnused(Buffer.from(data)));
}

/** Zeroes the space between a B-tree page's cell pointers and its cells. Tells whether that changed anything. */
function zeroUnused(page: Buffer): boolean {
  const header = headerBytes[page.readUInt8(0)];
  if (header === undefined) return false;
  const [start, end] = [header + 2 * page.readUInt16BE(3), page.readUInt16BE(5) || 65_536];
  if (start >= end || end > page.length) return false;
  const unused = page.subarray(start, end);
  if (unused.equals(Buffer.alloc(unused.length))) return false;
  // A page whose header is damaged may have cells there, which could still be recovered.
  for (let pointer = header; pointer < start; pointer += 2) if (page.readUInt16BE(pointer) < end) return false;
  unused.fill(0);
  return true;
}

function pageCount(db: Connection): number {
  return db.get<{ page_count: number }>("PRAGMA page_count")?.page_count ?? 0;
}
