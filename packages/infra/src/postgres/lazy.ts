import type { Cluster, Store } from "@agent/contracts";
import type { Copied } from "./copy-sqlite.ts";

// pg loads only when one of these is called.

export async function postgresStore(url: string): Promise<Store & { cluster: Cluster }> {
  return (await import("./postgres-store.ts")).postgresStore(url);
}

export async function copySqlite(path: string, url: string): Promise<Copied> {
  return (await import("./copy-sqlite.ts")).copySqlite(path, url);
}
