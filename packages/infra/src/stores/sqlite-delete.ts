// A session is deleted in slices, so that a huge one holds neither the write lock nor the event loop. The first slice
// moves it from `sessions` to `deletions`, which no crash undoes. Any process can then remove the rest of its rows.
import { find, isLeased, nextSessionId } from "./sqlite-append.ts";
import type { Connection, SqlValue } from "./sqlite-connection.ts";

type Deletion = { session: number; name: string };
type Sized = { key: SqlValue; bytes: number };

/** A slice ends at this many bytes. Each row counts as at least `rowBytes`, for the work of finding and removing it. */
const [sliceBytes, rowBytes] = [1024 * 1024, 2048];

/** `lapsed` is the end of a lease that is known to have lapsed, or 0. */
export async function deleteSession(
  db: Connection,
  name: string,
  expectedSeq: number | undefined,
  lapsed: number,
): Promise<"deleted" | "missing" | "leased" | "moved"> {
  const result = await db.transactionInTurn(() => begin(db, name, expectedSeq, lapsed));
  if (result === "deleted") await finishDeletions(db, name);
  return result;
}

/** Removes what is left of the deleted session of that name, or of every deleted session. */
export async function finishDeletions(db: Connection, name?: string): Promise<void> {
  const next = (): Deletion | undefined =>
    db.get("SELECT session, name FROM deletions WHERE name = coalesce(?, name) LIMIT 1", name ?? null);
  while (next()) {
    await db.transactionInTurn(() => {
      const deletion = next();
      if (deletion) removeSlice(db, deletion);
    });
  }
}

function begin(
  db: Connection,
  name: string,
  expectedSeq: number | undefined,
  lapsed: number,
): "deleted" | "missing" | "leased" | "moved" {
  const head = find(db, name);
  if (head && isLeased(head, lapsed)) return "leased";
  if (head && expectedSeq !== undefined && expectedSeq !== head.seq) return "moved";
  if (db.get("SELECT 1 FROM deletions WHERE name = ?", name)) return "deleted";
  // A damaged store can have index rows whose session has been lost.
  const anyRow = "SELECT 1 FROM runs WHERE session = ?1 UNION ALL SELECT 1 FROM interrupts WHERE session = ?1 LIMIT 1";
  if (!head && !db.get(anyRow, name)) return "missing";
  const session = head?.id ?? nextSessionId(db);
  db.run("DELETE FROM sessions WHERE id = ?", session);
  db.run("INSERT INTO deletions VALUES (?, ?)", session, name);
  removeSlice(db, { session, name });
  return "deleted";
}

/** Removes some of a deleted session's rows, and its row in `deletions` once no other is left. */
function removeSlice(db: Connection, { session, name }: Deletion): void {
  let room = sliceBytes;
  /** Removes the rows that `from` selects while there is room, and tells whether that was all of them. */
  const removeAll = (columns: string, from: string, owner: SqlValue, remove: (key: SqlValue) => void): boolean => {
    const rows = db.all<Sized>(`SELECT ${columns} FROM ${from} LIMIT ${sliceBytes / rowBytes}`, owner);
    for (const { key, bytes } of rows) {
      remove(key);
      room -= Math.max(bytes, rowBytes);
      if (room <= 0) return false;
    }
    return true;
  };
  const removeIndexRows = (table: string): boolean =>
    removeAll("n AS key, octet_length(json) AS bytes", `${table} WHERE session = ?`, name, (n) =>
      db.run(`DELETE FROM ${table} WHERE n = ?`, n),
    );
  const removeSnapshot = (): boolean =>
    removeAll("session AS key, octet_length(body) AS bytes", "snapshots WHERE session = ?", session, () =>
      db.run("DELETE FROM snapshots WHERE session = ?", session),
    );
  // An event's whole id may be too large for a JavaScript number, so its seq stands for it.
  const removeEvents = (): boolean =>
    removeAll(
      "id & 0xffffffff AS key, octet_length(body) AS bytes",
      "events WHERE id > ?1 << 32 AND id < (?1 + 1) << 32",
      session,
      (seq) => db.run("DELETE FROM events WHERE id = (? << 32) | ?", session, seq),
    );
  const removeBlobs = (): boolean =>
    removeAll(
      "hash AS key, octet_length(body) AS bytes",
      "blob_users LEFT JOIN blobs USING (hash) WHERE session = ?",
      session,
      (hash) => {
        db.run("DELETE FROM blob_users WHERE session = ? AND hash = ?", session, hash);
        db.run("DELETE FROM blobs WHERE hash = ?1 AND NOT EXISTS (SELECT 1 FROM blob_users WHERE hash = ?1)", hash);
      },
    );

  db.run("UPDATE upkeep SET removals = removals + 1");
  if (removeIndexRows("interrupts") && removeIndexRows("runs") && removeSnapshot() && removeEvents() && removeBlobs())
    db.run("DELETE FROM deletions WHERE session = ?", session);
}
