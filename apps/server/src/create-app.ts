import { setTimeout as sleep } from "node:timers/promises";
import type { Caller } from "@agent/contracts";
import type { Runtime, RuntimeOptions } from "@agent/interface";
import { check } from "@agent/interface/host";
import * as z from "zod";
import { httpApp } from "./http/app.ts";
import { Intake } from "./intake/intake.ts";
import { hostRequests } from "./mounting/host-request.ts";
import { withStudioInNext } from "./mounting/next-studio.ts";
import { type Sockets, sockets } from "./protocols/socket.ts";
import { Service } from "./service.ts";

export type AppOptions = {
  /**
   * Identifies the sender of a request that has none of the config's keys. Return undefined to refuse the request.
   * Under `toNodeHandler`, `hostRequest` is Express's or Fastify's own request, with what your middleware has put on it.
   */
  authenticate?(request: Request, hostRequest?: object): Caller | undefined | Promise<Caller | undefined>;
  /**
   * The path at which the app is mounted, as in `/agents`. Set it if your server leaves that prefix in the request's
   * URL.
   */
  basePath?: string;
};

/** Belay's HTTP API, ready to be mounted in a server. */
export type App = {
  /** Answers one HTTP request. */
  fetch(request: Request): Promise<Response>;
  /** Handles a Node server's `upgrade` event. The WebSocket route works only if this is attached. */
  upgrade: Sockets["upgrade"];
  /** The `basePath` option, without a final slash. It is empty if none was given. */
  basePath: string;
  /** The runtime behind the API, for use from your own code. */
  runtime: Runtime;
  /** Refuses new runs, gives those in progress `server.drainMs` to end, and closes the runtime. */
  close(): Promise<void>;
};

const optionsSchema = z.strictObject({
  authenticate: z
    .custom<AppOptions["authenticate"]>((value) => typeof value === "function", "this must be a function.")
    .optional(),
  basePath: z
    .string()
    .regex(/^(\/[\w.~-]+)*\/?$/, "give a path, as in /agents.")
    .default(""),
});

/**
 * Makes the HTTP API and the Studio, to mount in a server of your own. Belay cannot know who can reach that server,
 * so this throws unless the config has keys or `authenticate` is given.
 *
 * @example
 * ```ts
 * import { loadConfig } from "belay-agent";
 * import { createApp } from "belay-agent/server";
 *
 * declare function userOf(request: Request): Promise<string | undefined>;
 *
 * const app = await createApp(await loadConfig(), {
 *   basePath: "/agents",
 *   async authenticate(request) {
 *     const user = await userOf(request);
 *     return user === undefined ? undefined : { name: user, scope: user, can: ["run", "read"] };
 *   },
 * });
 * export default { fetch: app.fetch };
 * ```
 */
export async function createApp(config: RuntimeOptions, options: AppOptions = {}): Promise<App> {
  return (await openApp(config, options)).app;
}

/** An app, and a way to give it other agents, `server` options and `authenticate` while it runs. */
export type OpenApp = { app: App; redefine(config: RuntimeOptions, options: AppOptions): Promise<void> };

export async function openApp(config: RuntimeOptions, options: AppOptions): Promise<OpenApp> {
  let { authenticate, basePath } = check(optionsSchema, options, "createApp");
  const service = await Service.open(config, {
    authenticate: authenticate && ((request) => authenticate?.(request, hostRequests.get(request))),
  });
  return {
    app: appOn(service, basePath.replace(/\/$/, "")),
    async redefine(nextConfig, nextOptions) {
      const next = check(optionsSchema, nextOptions, "createApp");
      await service.reload(nextConfig);
      authenticate = next.authenticate;
    },
  };
}

export function appOn(service: Service, basePath = ""): App {
  const intake = new Intake();
  const http = httpApp(service, intake, basePath);
  const { upgrade, close: closeSockets } = sockets(service, intake, `${basePath}/v1/ws`);
  let closing: Promise<void> | undefined;
  return {
    fetch: withStudioInNext(basePath, async (request) => http.fetch(request)),
    upgrade,
    basePath,
    runtime: service.hosted.runtime,
    close() {
      service.isDraining = true;
      closing ??= drained(service.hosted, () => service.repliesSent()).finally(closeSockets);
      return closing;
    },
  };
}

/**
 * Waits up to `server.drainMs` for runs and replies to end, then closes the runtime. A run that is still going is left
 * in the store for the next process, once any write that it has started has ended.
 */
export async function drained(
  { drain, options, runtime }: Service["hosted"],
  replied?: () => Promise<void>,
): Promise<void> {
  const limit = new AbortController();
  await Promise.race([
    drain().then(replied),
    sleep(options().server?.drainMs ?? 25_000, undefined, limit).catch(() => {}),
  ]);
  limit.abort();
  await runtime.close();
}
