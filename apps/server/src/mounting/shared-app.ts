import type { RuntimeOptions } from "@agent/interface";
import { check } from "@agent/interface/host";
import * as z from "zod";
import { type App, type AppOptions, type OpenApp, openApp } from "../create-app.ts";

/** The apps are kept on `globalThis`, because each of a framework's bundles may have its own copy of this module. */
const appsKey = Symbol.for("belay-agent.shared-apps");

function sharedApps(): Map<string, Promise<OpenApp>> {
  const holder: typeof globalThis & { [appsKey]?: Map<string, Promise<OpenApp>> } = globalThis;
  holder[appsKey] ??= new Map();
  return holder[appsKey];
}

/**
 * `createApp` for a framework that evaluates a module many times, as Next.js does while it builds, in each bundle and
 * after each edit. It gives a function, whose first call opens the app. A process has one app of each `name`.
 *
 * Unless `NODE_ENV` is `production`, a later definition of that name replaces the app's agents, `server` options and
 * `authenticate` when it is first called. If the app fails to open, the next call tries again.
 *
 * @example
 * ```ts
 * import { agent } from "belay-agent";
 * import { sharedApp } from "belay-agent/server";
 *
 * const config = { agents: [agent({ name: "support", model: "auto" })], store: "sqlite:.belay/belay.db" };
 * const belay = sharedApp("shop", config, { basePath: "/api/belay" });
 *
 * const handle = async (request: Request) => (await belay()).fetch(request);
 * export { handle as GET, handle as POST };
 * ```
 */
export function sharedApp(
  name: string,
  config: RuntimeOptions | (() => RuntimeOptions | Promise<RuntimeOptions>),
  options: AppOptions = {},
): () => Promise<App> {
  check(z.string('give the app a name first, as in sharedApp("shop", config).').min(1), name, "sharedApp");
  const apps = sharedApps();
  const readConfig = async (): Promise<RuntimeOptions> => (typeof config === "function" ? config() : config);

  async function open(): Promise<App> {
    const opening = readConfig().then((read) => openApp(read, options));
    apps.set(name, opening);
    opening.catch(() => apps.delete(name));
    return (await opening).app;
  }

  async function join(shared: Promise<OpenApp>): Promise<App> {
    const { app, redefine } = await shared;
    if (process.env.NODE_ENV !== "production") await redefine(await readConfig(), options);
    return app;
  }

  let app: Promise<App> | undefined;
  return () => {
    const shared = apps.get(name);
    app ??= (shared ? join(shared) : open()).catch((error) => {
      app = undefined;
      throw error;
    });
    return app;
  };
}
