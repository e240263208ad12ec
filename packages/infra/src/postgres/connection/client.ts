import type { Socket } from "node:net";
import { isBelayError, messageOf } from "@agent/contracts";
import pg from "pg";
import { isOutage, isWrongPassword, lacksTls } from "../errors.ts";
import { guardAuthentication } from "./authentication.ts";
import type { Route, Target } from "./target.ts";
import { tlsOptions } from "./tls.ts";

/** What differs between the connections of the store, the queue, the relay and a migration. */
export type ClientOptions = {
  /** Settings of the server, over the usual ones. With `false` nothing at all is set. */
  settings?: Record<string, string> | false;
  /** How long a query may take. 0 is no limit. */
  queryTimeoutMs?: number;
  types?: pg.CustomTypesConfig;
  stream?: () => Socket;
};

export function connectTimeoutMs({ parameters }: Target): number {
  return Number(parameters.connect_timeout ?? 5) * 1000;
}

/** A class of pg clients that connect by one route, and have their settings in force by the time they are connected. */
export function clientClass(target: Target, route: Route, options: ClientOptions): new () => pg.Client {
  return class extends pg.Client {
    #brokenBy: Error | undefined;

    constructor() {
      super(configOf(target, route, options));
      // The error need not be reported here, because every query on the broken connection fails too.
      this.on("error", (error) => {
        this.#brokenBy ??= error;
      });
      guardAuthentication(this, target, route);
    }

    // pg's pool passes a callback.
    override connect(callback?: (...results: never[]) => void): Promise<this> {
      const opened = this.#open();
      if (callback) opened.then(() => callback(), callback as (error: Error) => void);
      return opened;
    }

    async #open(): Promise<this> {
      try {
        // pg reads this object when the server has agreed to TLS.
        if (route.tls) Object.assign(this.ssl, tlsOptions(target, route));
        await super.connect();
        await prepareSession(this, target, options);
        return this;
      } catch (error) {
        this.connection.stream.destroy();
        throw this.#brokenBy ?? error;
      }
    }
  };
}

/** A new connection, by the first route that works. */
export function connect(target: Target, options: ClientOptions): Promise<pg.Client> {
  return byFirstRoute(target.servers, (route) => new (clientClass(target, route, options))().connect());
}

/**
 * Tries routes as libpq does. A server that refuses one route is asked by its other, with TLS or without. The next
 * server is tried only if this one cannot be reached, or cannot be written to.
 */
export async function byFirstRoute<T>(servers: Route[][], open: (route: Route) => Promise<T>): Promise<T> {
  let outage: unknown;
  for (const routes of servers) {
    const refusals: unknown[] = [];
    outage = undefined;
    for (const route of routes) {
      try {
        return await open(route);
      } catch (error) {
        if (isBelayError(error) || isWrongPassword(error)) throw error;
        if (!isOutage(error)) refusals.push(error);
        else {
          outage = error;
          break;
        }
      }
    }
    if (!outage) throw mostTelling(refusals);
  }
  throw outage;
}

/** One refusal of two usually says only that the server wants the other route. */
function mostTelling(refusals: unknown[]): unknown {
  const answers = refusals.filter((error) => !lacksTls(error));
  return answers.find((error) => !/pg_hba\.conf|SSL required/.test(messageOf(error))) ?? answers[0] ?? refusals[0];
}

function configOf(target: Target, route: Route, options: ClientOptions): pg.ClientConfig {
  const { parameters } = target;
  return {
    host: route.address,
    port: route.port,
    database: parameters.dbname,
    user: parameters.user,
    password: parameters.password,
    options: parameters.options,
    application_name: parameters.application_name ?? parameters.fallback_application_name ?? "belay",
    ssl: route.tls && {},
    sslnegotiation: route.tls && parameters.sslnegotiation === "direct" ? "direct" : "postgres",
    enableChannelBinding: route.tls && parameters.channel_binding !== "disable",
    connectionTimeoutMillis: connectTimeoutMs(target),
    query_timeout: options.queryTimeoutMs ?? Number(parameters.query_timeout ?? 20_000),
    keepAlive: parameters.keepalives !== "0",
    keepAliveInitialDelayMillis: Number(parameters.keepalives_idle ?? 0) * 1000,
    types: options.types,
    stream: options.stream,
  };
}

/** Makes the settings by a query, because a pooler such as PgBouncer refuses or drops them in the startup message. */
async function prepareSession(client: pg.Client, target: Target, { settings }: ClientOptions): Promise<void> {
  // A process that freezes inside a transaction must not block the process that takes over its sessions.
  const { idle_in_transaction_session_timeout = "5000", statement_timeout, lock_timeout } = target.parameters;
  const usual = { idle_in_transaction_session_timeout, statement_timeout, lock_timeout };
  // A pooler with no free connection accepts a client, and then keeps its first query waiting.
  const query = {
    text: `SELECT pg_is_in_recovery() AS "isStandby", current_setting('transaction_read_only') = 'on' AS "isReadOnly",
      (SELECT count(set_config(key, value, false)) FROM json_each_text($1))`,
    values: [JSON.stringify(settings === false ? {} : { ...usual, ...settings })],
    query_timeout: connectTimeoutMs(target),
  };
  const [{ isStandby, isReadOnly }] = (await client.query(query)).rows;
  const wanted = target.parameters.target_session_attrs;
  // This is PostgreSQL's own code for a write to a read-only server, which counts as an outage.
  if ((wanted === "primary" && isStandby) || (wanted === "read-write" && isReadOnly))
    throw Object.assign(new Error(`the server is not ${wanted}`), { code: "25006" });
}
