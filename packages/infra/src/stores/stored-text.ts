// Reading long text from a SQL store, so that a damaged row spoils only itself and a page has a bounded size.

export type StoredText = string | ArrayBuffer | Uint8Array;

/** Selects a SQLite column as bytes. libsql aborts the whole process when it reads text that is not valid UTF-8. */
export function asBytes(column: string): string {
  return `CAST(${column} AS BLOB)`;
}

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

export function textOf(stored: StoredText): string {
  return typeof stored === "string" ? stored : utf8.decode(stored);
}

/** How many of these rows make a page of `maxBytes`. The row that reaches that size is the last. */
export function rowsWithin(rows: readonly { bytes: number }[], maxBytes: number): number {
  let total = 0;
  for (const [at, { bytes }] of rows.entries()) {
    total += bytes;
    if (total >= maxBytes) return at + 1;
  }
  return rows.length;
}

/** The texts of the events that follow `after`, with "" for each that is missing, so that none takes another's place. */
export function inPlaces(
  rows: readonly { seq: number; body: StoredText }[],
  after: number,
  limit = Infinity,
): string[] {
  const texts: string[] = [];
  for (const { seq, body } of rows) {
    while (texts.length < Math.min(seq - after - 1, limit)) texts.push("");
    if (texts.length < limit) texts.push(textOf(body));
  }
  return texts;
}
