import type { Connection } from "../stores/sqlite-connection.ts";

/** Row numbers from `first` to `last`, both included. */
export type Range = [first: number, last: number];

/**
 * Divides a scope's memories into ranges of `size` rows, newest first, so that work on all of them can be done in
 * pieces. Each range is found only when it is asked for.
 */
export function* rangesOf(db: Connection, scope: string, size: number): Generator<Range> {
  const sql = "SELECT n FROM memories WHERE scope = ? AND n <= ? ORDER BY n DESC LIMIT 1 OFFSET ?";
  for (let last = Number.MAX_SAFE_INTEGER; last > 0; ) {
    const first = db.get<{ n: number }>(sql, scope, last, size - 1)?.n ?? 0;
    yield [first, last];
    last = first - 1;
  }
}
