import { EventEmitter } from "node:events";
import pg from "pg";
import { byFirstRoute, type ClientOptions, clientClass, connectTimeoutMs } from "./client.ts";
import type { Route, Target } from "./target.ts";

/**
 * A pool of connections to a target, with as much of the interface of pg's pool as BullMQ uses. pg's own pool knows only
 * one route, so this has one of those for each.
 */
export class Pool extends EventEmitter {
  readonly #target: Target;
  readonly #pools = new Map<Route, pg.Pool>();
  #latest: Route | undefined;

  constructor(target: Target, options: ClientOptions & Pick<pg.PoolConfig, "max" | "allowExitOnIdle">) {
    super();
    this.#target = target;
    const { max, allowExitOnIdle } = options;
    for (const route of target.servers.flat()) {
      const Client = clientClass(target, route, options);
      const pool = new pg.Pool({ Client, max, allowExitOnIdle, connectionTimeoutMillis: connectTimeoutMs(target) });
      // The pool has already dropped the idle connection that broke.
      pool.on("error", () => {});
      this.#pools.set(route, pool);
    }
  }

  /** Takes a connection by the route that worked last. Once that has none open, every route is tried again. */
  connect(): Promise<pg.PoolClient> {
    const latest = this.#latest && this.#pools.get(this.#latest);
    if (latest?.totalCount) return latest.connect();
    return byFirstRoute(this.#target.servers, async (route) => {
      const client = await (this.#pools.get(route) as pg.Pool).connect();
      this.#latest = route;
      return client;
    });
  }

  async query(text: string, values?: unknown[]): Promise<pg.QueryResult> {
    const client = await this.connect();
    try {
      const result = await client.query(text, values);
      client.release();
      return result;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  async end(): Promise<void> {
    await Promise.all([...this.#pools.values()].map((pool) => pool.ending || pool.end()));
  }
}
