import { setTimeout as sleep } from "node:timers/promises";
import { BelayError } from "@agent/contracts";
import pg from "pg";
import type { Address } from "./address.ts";
import { isConflict, isOutage, toStoreError } from "./errors.ts";

export type Query = <Row>(sql: string, ...values: unknown[]) => Promise<Row[]>;

/** How long a query is retried while the server cannot be reached. */
const retryForMs = 30_000;

/** Every bigint here is a count, a time or an epoch, and fits a number. */
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

/** A time for a bigint column. It is rounded up, so that nothing falls due early. */
export function bigintTime(time: number | null): number | null {
  return time === null ? null : Math.min(Math.ceil(time), Number.MAX_SAFE_INTEGER);
}

/** The settings of every connection, including the queue's. */
export function clientConfig({ connectionString, options }: Address): Omit<pg.ClientConfig, "password" | "ssl"> {
  return {
    connectionString,
    options,
    fallback_application_name: "belay",
    connectionTimeoutMillis: 5_000,
    query_timeout: 20_000,
    keepAlive: true,
    // A process that freezes inside a transaction must not block the process that takes over its sessions.
    idle_in_transaction_session_timeout: 5_000,
  };
}

/**
 * Runs `work` on a new connection with no limit on a query's time, as a migration needs. It fails at once if the server
 * cannot be reached.
 */
export async function withClient<T>(
  address: Address,
  work: (query: Query, client: pg.Client) => Promise<T>,
): Promise<T> {
  const unlimited = { query_timeout: 0, idle_in_transaction_session_timeout: 60_000 };
  try {
    // The constructor reads any certificate files that the URL names, so it can throw too.
    const client = new pg.Client({ ...clientConfig(address), ...unlimited, types }).on("error", () => {});
    try {
      await client.connect();
      return await work(async (sql, ...values) => (await client.query(sql, values)).rows, client);
    } finally {
      await client.end();
    }
  } catch (error) {
    throw toStoreError(error, address);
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
    // These errors can be ignored, because a query on the broken connection fails with the same error.
    this.#pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  }

  /** Runs one statement. It is retried if the connection breaks, so it must be safe to run twice. */
  readonly query: Query = (sql, ...values) => this.use((query) => query(sql, ...values));

  /** Runs `work` in a transaction. It is retried if the connection breaks, so it must be safe to run twice. */
  transaction<T>(work: (query: Query) => Promise<T>): Promise<T> {
    return this.use(async (query) => {
      await query("BEGIN");
      const result = await work(query);
      await query("COMMIT");
      return result;
    });
  }

  /**
   * Runs `work` on a pooled connection, and again if that breaks. `isRepeat` tells it that an earlier attempt may have
   * committed.
   */
  use<T>(work: (query: Query, isRepeat: boolean) => Promise<T>): Promise<T> {
    if (this.#closing) {
      const message = `The store ${this.#address.name} is closed. Create a new runtime to use it again.`;
      return Promise.reject(new BelayError("closed", message));
    }
    const result = this.#withRetries(work).finally(() => this.#pending.delete(result));
    this.#pending.add(result);
    return result;
  }

  /** Closes the pool, once the work that has already begun has ended. */
  close(): Promise<void> {
    this.#closing ??= Promise.allSettled(this.#pending).then(() => this.#pool.end());
    return this.#closing;
  }

  async #withRetries<T>(work: (query: Query, isRepeat: boolean) => Promise<T>): Promise<T> {
    const until = Date.now() + retryForMs;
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
          throw toStoreError(error, this.#address);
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
