import { homedir } from "node:os";
import { resolve } from "node:path";
import { BelayError, type Store } from "@agent/contracts";
import { isDistinctive, isPostgresAddress, memoryStore, postgresStore, readAddress, sqliteStore } from "@agent/infra";

/** Opens `memory`, `sqlite:<path>` or `postgres://...`. A relative path starts at `baseDir`. */
export async function openStore(address: string, baseDir: string = process.cwd()): Promise<Store> {
  if (address === "memory" || address === "sqlite::memory:") return memoryStore();
  if (isPostgresAddress(address)) return postgresStore(address);
  const path = sqlitePath(address, baseDir);
  if (path !== undefined) return sqliteStore(path);
  // The address is not repeated, since one for a database server can hold a password.
  throw new BelayError(
    "invalid_config",
    'The store must be "memory", "sqlite:<path>" or "postgres://...", as in sqlite:.belay/belay.db.',
  );
}

export function sqlitePath(address: string, baseDir: string): string | undefined {
  const path = /^sqlite:(?:\/\/)?(.+)$/s.exec(address)?.[1];
  return path === undefined || path === ":memory:" ? undefined : resolve(baseDir, path.replace(/^~(?=[\\/])/, homedir));
}

/** A password that could be an ordinary word is hidden only where it stands in a URL. */
export function secretsInAddress(address: unknown): string[] {
  if (typeof address !== "string" || !isPostgresAddress(address)) return [];
  return readAddress(address).passwords.map((password) => (isDistinctive(password) ? password : `:${password}@`));
}
