import { messageOf, type Repair, type StoreProblem } from "@agent/contracts";
import { orphanQueries, repairStatements, takenQuery, toProblem } from "./sql-repair.ts";
import { find } from "./sqlite-append.ts";
import { type Connection, toStoreError } from "./sqlite-connection.ts";
import { asBytes, type StoredText, textOf } from "./stored-text.ts";

/** Call it inside a transaction. */
export function repair(db: Connection, name: string, changes: Repair): "stored" | "moved" | "taken" {
  if (find(db, name)?.seq !== changes.expectedSeq) return "moved";
  if (changes.runs?.some(({ id }) => db.get(takenQuery(""), id, name))) return "taken";
  for (const statement of repairStatements("", name, changes)) db.run(...statement);
  return "stored";
}

const checks = [
  "SELECT NULL AS session, integrity_check AS message FROM pragma_integrity_check(100) WHERE message <> 'ok'",
  ...orphanQueries("", "id >> 32", "session NOT IN (SELECT name FROM deletions)"),
];

/**
 * Reads the whole file, on a connection of its own. libsql runs only `exec` on another thread, and that returns no
 * rows, so the problems are gathered in a temporary table.
 */
export async function checkIntegrity(path: string): Promise<StoreProblem[]> {
  const { default: Database } = await import("libsql/promise");
  const db = new Database(path, { timeout: 10_000 });
  const unreadable: StoreProblem[] = [];
  try {
    await db.exec("CREATE TEMP TABLE problems (session, message)");
    for (const check of checks) {
      await db.exec(`INSERT INTO problems ${check}`).catch((error: unknown) => {
        if (toStoreError(error, path).code !== "store_damaged") throw error;
        unreadable[0] = { message: `A part of the file cannot be read (${messageOf(error)}).` };
      });
    }
    const select = await db.prepare(
      `SELECT ${asBytes("session")} AS session, ${asBytes("message")} AS message FROM problems`,
    );
    const rows: { session: StoredText | null; message: StoredText }[] = await select.all([]);
    const found = rows.map(({ session, message }) =>
      toProblem({ session: session && textOf(session), message: textOf(message) }),
    );
    return [...unreadable, ...found];
  } catch (error) {
    throw toStoreError(error, path);
  } finally {
    db.close();
  }
}
