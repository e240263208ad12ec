import { setTimeout as sleep } from "node:timers/promises";
import type { Caller } from "@agent/contracts";
import type { Runtime, RuntimeOptions } from "@agent/interface";
import { check } from "@agent/interface/host";
import * as z from "zod";
import { httpApp } from "./http/app.ts";
import { type Sockets, sockets } from "./protocols/socket.ts";
import { Service } from "./service.ts";

export type AppOptions = {
  /** Says who a request with none of the config's keys is from, or gives nothing to refuse it. */
  authenticate?(request: Request): Caller | undefined | Promise<Caller | undefined>;
  /** Where it is mounted, if your server leaves that in the path, as in `/agents`. */
  basePath?: string;
};

export type App = {
  fetch(request: Request): Promise<Response>;
  /** For a Node server's `upgrade` event. Without it there is no WebSocket. */
  upgrade: Sockets["upgrade"];
  runtime: Runtime;
  /** Refuses new runs, gives the others `server.drainMs` to end, and closes the runtime. */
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

/** The HTTP API and the Studio, to mount in a server of your own. It cannot know who reaches that, so it needs keys or `authenticate`. */
export async function createApp(config: RuntimeOptions, options: AppOptions = {}): Promise<App> {
  const { authenticate, basePath } = check(optionsSchema, options, "createApp");
  return appOn(await Service.open(config, { authenticate }), basePath.replace(/\/$/, ""));
}

export function appOn(service: Service, basePath = ""): App {
  const http = httpApp(service, basePath);
  const { upgrade, close: closeSockets } = sockets(service, `${basePath}/v1/ws`);
  let closing: Promise<void> | undefined;
  return {
    fetch: async (request) => http.fetch(request),
    upgrade,
    runtime: service.hosted.runtime,
    close() {
      service.isDraining = true;
      closing ??= drained(service.hosted, () => service.replied()).finally(closeSockets);
      return closing;
    },
  };
}

/** What has not ended by then is left in the store for the next process, once its started writes have. */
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
