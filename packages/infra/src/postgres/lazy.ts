import type { Copied } from "./copy-sqlite.ts";

/** Copies a SQLite store into an empty PostgreSQL database. The pg driver loads only when this is called. */
export async function copySqlite(path: string, url: string): Promise<Copied> {
  return (await import("./copy-sqlite.ts")).copySqlite(path, url);
}
