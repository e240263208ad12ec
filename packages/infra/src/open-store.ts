import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { BelayError, type Store, unloadedPackage } from "@agent/contracts";
import { isPostgresAddress, readAddress, withoutPostgresPassword } from "./postgres/address.ts";
import { isDistinctive } from "./secrets/known-secrets.ts";
import { memoryStore } from "./stores/memory-store.ts";
import { sqliteStore } from "./stores/sqlite-store.ts";

/** A kind of store that an address can name, in code, in belay.yaml and on the command line. */
type StoreKind = {
  /** How its address is written, for error messages. */
  form: string;
  matches(address: string): boolean;
  /** Loads the store's driver, so that nobody who uses another store pays for it. */
  open(address: string, baseDir: string): Store | Promise<Store>;
  /** For an address that can hold a password: `find` gives each spelling of it, and `remove` the address without it. */
  password?: { find(address: string): string[]; remove(address: string): string };
};

const sqliteAddress = /^sqlite:(?!(?:\/\/)?(?::memory:)?$)(?:\/\/)?(.+)$/s;

/** An address belongs to the first kind that matches it. */
const kinds: StoreKind[] = [
  { form: "memory", matches: (address) => /^(memory|sqlite::memory:)$/.test(address), open: () => memoryStore() },
  {
    form: "sqlite:<path>",
    matches: (address) => sqliteAddress.test(address),
    open: (address, baseDir) => sqliteStore(sqlitePath(address, baseDir) as string),
  },
  {
    form: "postgres://...",
    matches: isPostgresAddress,
    async open(address) {
      await import("pg").catch((cause) => Promise.reject(unloadedPackage("pg", cause)));
      return (await import("./postgres/postgres-store.ts")).postgresStore(address);
    },
    password: { find: (address) => readAddress(address).passwords, remove: withoutPostgresPassword },
  },
];

const kindOf = (address: string): StoreKind | undefined => kinds.find(({ matches }) => matches(address));

/** Each way to write a store's address, in quotes, for error messages. */
export const storeAddressForms: string[] = kinds.map(({ form }) => `"${form}"`);

/**
 * Opens a built-in store by its address: `memory`, `sqlite:<path>` or `postgres://...`. A relative path starts at
 * `baseDir`. Use it to wrap a store or to share one between runtimes. A store that you open is yours to close.
 *
 * @example
 * ```ts
 * import { createRuntime, openStore } from "belay-agent";
 *
 * const store = await openStore("sqlite:.belay/belay.db");
 * const runtime = await createRuntime({ agents: [], store });
 * console.log(await runtime.runs());
 * await runtime.close();
 * await store.close();
 * ```
 */
export async function openStore(address: string, baseDir: string = process.cwd()): Promise<Store> {
  const kind = kindOf(address);
  if (kind) {
    const store = await kind.open(address, baseDir);
    const own = store.append;
    store.searchesFor = (append) => append === own;
    return store;
  }
  // The message does not repeat the address, since that of a database server can hold a password.
  const forms = `${storeAddressForms.slice(0, -1).join(", ")} or ${storeAddressForms.at(-1)}`;
  throw new BelayError("invalid_config", `The store must be ${forms}, as in sqlite:.belay/belay.db.`);
}

/**
 * The absolute path of the file that a `sqlite:` address names, or undefined for any other address. It throws for the
 * URI forms of other programs, which would otherwise become part of a new file's name.
 */
export function sqlitePath(address: string, baseDir: string): string | undefined {
  const written = sqliteAddress.exec(address)?.[1];
  if (written === undefined) return undefined;
  const path = resolve(baseDir, written.replace(/^~(?=[\\/])/, homedir));
  if (/^file:|\?\w+=|:memory:$/.test(written) && !existsSync(path)) {
    const message = `A SQLite address is a plain path, with no "file:" and no parameters. Write sqlite:<path>, or "memory".`;
    throw new BelayError("invalid_config", message);
  }
  return path;
}

/**
 * The texts to keep out of the journal and the logs, for a runtime's `store` option.
 * A password that could be an ordinary word is hidden only where it stands in a URL, between `:` and `@`.
 */
export function secretsInAddress(address: unknown): string[] {
  const passwords = typeof address === "string" ? kindOf(address)?.password?.find(address) : undefined;
  return (passwords ?? []).map((password) => (isDistinctive(password) ? password : `:${password}@`));
}

/** A store's address as it may be shown, for example in a suggested command line. */
export function withoutPassword(address: string): string {
  return kindOf(address)?.password?.remove(address) ?? address;
}
