import { setTimeout as sleep } from "node:timers/promises";
import { BelayError } from "@agent/contracts";
import pg from "pg";
import { connect } from "./connection/client.ts";
import { Pool } from "./connection/pool.ts";
import type { Target } from "./connection/target.ts";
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

/**
 * Runs `work` on a new connection with no limit on a query's time, as a migration needs. It fails at once if the server
 * cannot be reached.
 */
export async function withClient<T>(target: Target, work: (query: Query, client: pg.Client) => Promise<T>): Promise<T> {
  const settings = { idle_in_transaction_session_timeout: "60000" };
  try {
    const client = await connect(target, { settings, queryTimeoutMs: 0, types });
    try {
      return await work(async (sql, ...values) => (await client.query(sql, values)).rows, client);
    } finally {
      await client.end();
    }
  } catch (error) {
    throw toStoreError(error, target);
  }
}

/** A pool of connections that rides out a restart of the server. Every failure is a `BelayError`. */
export class Database {
  readonly #target: Target;
  readonly #pool: Pool;
  readonly #names = new Map<string, string>();
  readonly #pending = new Set<Promise<unknown>>();
  #closing: Promise<void> | undefined;

  constructor(target: Target, connections: number) {
    this.#target = target;
    this.#pool = new Pool(target, { types, max: connections, allowExitOnIdle: true });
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
      const message = `The store ${this.#target.name} is closed. Create a new runtime to use it again.`;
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
    const until = performance.now() + retryForMs;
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
        if (!(isOutage(error) || isConflict(error)) || performance.now() > until || this.#closing)
          throw toStoreError(error, this.#target);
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
