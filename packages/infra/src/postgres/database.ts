import { setTimeout as sleep } from "node:timers/promises";
import { BelayError } from "@agent/contracts";
import pg from "pg";
import type { Address } from "./address.ts";
import { explain, isConflict, isOutage } from "./errors.ts";

export type Query = <Row>(sql: string, ...values: unknown[]) => Promise<Row[]>;

/** How long work waits for a server that has gone away. */
const patienceMs = 30_000;

/** Every bigint here is a count, a time or an epoch, and fits a number. */
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

/** A time for a bigint column. It is rounded up, so that nothing falls due early. */
export function bigintTime(time: number | null): number | null {
  return time === null ? null : Math.min(Math.ceil(time), Number.MAX_SAFE_INTEGER);
}

/** For every connection, the queue's too. */
export function clientConfig({ connectionString, options }: Address): Omit<pg.ClientConfig, "password" | "ssl"> {
  return {
    connectionString,
    options,
    fallback_application_name: "belay",
    connectionTimeoutMillis: 5_000,
    query_timeout: 20_000,
    keepAlive: true,
    // A process that is frozen inside a transaction must not block its successor.
    idle_in_transaction_session_timeout: 5_000,
  };
}

/** A connection of its own, with no time limits, for work on a whole database. It does not wait for the server. */
export async function withClient<T>(
  address: Address,
  work: (query: Query, client: pg.Client) => Promise<T>,
): Promise<T> {
  const unlimited = { query_timeout: 0, idle_in_transaction_session_timeout: 60_000 };
  try {
    // This reads the certificates that the URL names.
    const client = new pg.Client({ ...clientConfig(address), ...unlimited, types }).on("error", () => {});
    try {
      await client.connect();
      return await work(async (sql, ...values) => (await client.query(sql, values)).rows, client);
    } finally {
      await client.end();
    }
  } catch (error) {
    throw explain(error, address);
  }
}

/** A pool of connections that rides out a restart of the server. Every failure is a `BelayError`. */
export class Database {
  readonly #address: Address;
  readonly #pool: pg.Pool;
  readonly #names = new Map<string, string>();
  readonly #pending = new Set<Promise<unknown>>();
  #closing: Promise<void> | undefined;

  constructor(address: Address, connections: number) {
    this.#address = address;
    this.#pool = new pg.Pool({ ...clientConfig(address), types, max: connections, allowExitOnIdle: true });
    // Whoever is using a connection that breaks is told by their query.
    this.#pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  }

  /** For a statement that may be run twice. */
  readonly query: Query = (sql, ...values) => this.use((query) => query(sql, ...values));

  /** All or nothing, and it may be run twice. */
  transaction<T>(work: (query: Query) => Promise<T>): Promise<T> {
    return this.use(async (query) => {
      await query("BEGIN");
      const result = await work(query);
      await query("COMMIT");
      return result;
    });
  }

  /** Lends a connection, and starts `work` again if that breaks. When `isRepeat`, the earlier try may have committed. */
  use<T>(work: (query: Query, isRepeat: boolean) => Promise<T>): Promise<T> {
    if (this.#closing) {
      const message = `The store ${this.#address.name} is closed. Create a new runtime to use it again.`;
      return Promise.reject(new BelayError("closed", message));
    }
    const result = this.#persist(work).finally(() => this.#pending.delete(result));
    this.#pending.add(result);
    return result;
  }

  /** Waits for the work that has begun. */
  close(): Promise<void> {
    this.#closing ??= Promise.allSettled(this.#pending).then(() => this.#pool.end());
    return this.#closing;
  }

  async #persist<T>(work: (query: Query, isRepeat: boolean) => Promise<T>): Promise<T> {
    const until = Date.now() + patienceMs;
    for (let attempt = 0; ; attempt++) {
      let client: pg.PoolClient | undefined;
      try {
        client = await this.#pool.connect();
        const result = await work(this.#queryOn(client), attempt > 0);
        client.release();
        return result;
      } catch (error) {
        // Closing the connection also ends its transaction.
        client?.release(true);
        if (!(isOutage(error) || isConflict(error)) || Date.now() > until || this.#closing)
          throw explain(error, this.#address);
        await sleep(Math.min(25 * 2 ** attempt, 500) * (0.5 + Math.random()));
      }
    }
  }

  /** Naming a statement has the server parse it once for each connection. */
  #queryOn(client: pg.PoolClient): Query {
    return async (text, ...values) => {
      const name = this.#names.get(text) ?? `belay_${this.#names.size}`;
      this.#names.set(text, name);
      return (await client.query({ name, text, values })).rows;
    };
  }
}

/** Those of the conditions that have a value, joined, and their values. Each has one `?`. */
export function conditions(all: Record<string, unknown>): [string, unknown[]] {
  const given = Object.entries(all).filter(([, value]) => value !== undefined);
  const joined = given.map(([condition], at) => condition.replace("?", () => `$${at + 1}`)).join(" AND ");
  return [joined || "TRUE", given.map(([, value]) => value)];
}
