import { memoryScope } from "@agent/contracts";
import { removedAtOnce } from "./rows.ts";

/**
 * The queries that select the numbers of the memories to erase, each at most `removedAtOnce` of them. `prefix` comes
 * before each table's name, and `byBytes` is the column `scope` as the database compares it byte by byte.
 */
export function erasureQueries(
  prefix: string,
  byBytes: string,
  scope: string,
  user: string | undefined,
): [sql: string, ...values: string[]][] {
  const select = (rest: string): string => `SELECT n FROM ${prefix}memories ${rest} LIMIT ${removedAtOnce}`;
  const own: [string, string] = [select("WHERE scope = $1"), memoryScope(scope, user)];
  if (user !== undefined) {
    // The scope is not compared as a column, or the database would go through all of its memories.
    const learned = `WHERE n IN (SELECT n FROM ${prefix}memory_origins WHERE user_id = $1) AND scope || '' = $2`;
    return [own, [select(learned), user, scope]];
  }
  // The names of the scope's users go on with U+001F, and the character after that is a space.
  return [own, [select(`WHERE ${byBytes} >= $1 AND ${byBytes} < $2`), memoryScope(scope, ""), `${scope} `]];
}
