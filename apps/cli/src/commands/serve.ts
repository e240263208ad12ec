import { once } from "node:events";
import type { User } from "@agent/contracts";
import { BelayError } from "@agent/contracts";
import type { RuntimeOptions } from "@agent/interface";
import { type Hosted, hostRuntime, type Reloader } from "@agent/interface/host";
import { exitCodes } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { surviveStrayRejections } from "../stray-rejections.ts";

// The long-running commands. Only these load the server's package.

const pollMs = 1_000;

type Started = {
  hosted: Hosted;
  reload(options: RuntimeOptions): Promise<void>;
  close(): Promise<void>;
  ready(): void;
  ended?: Promise<unknown>;
};

export function serve(
  invocation: Invocation,
  { host, port, model, worker }: { host: string; port: number; model?: string; worker: boolean },
): Promise<void> {
  const { terminal } = invocation;
  return runUntilSignal(invocation, model, async (config, refresh) => {
    const { listen } = await import("@agent/server/host");
    const { url, service, close } = await listen(worker ? config : { ...config, worker }, { host, port, refresh });
    const agents = service.agents().map(({ name }) => name);
    return {
      hosted: service.hosted,
      reload: (next) => service.reload(next),
      close,
      ready: () => terminal.line({ url }, `Serving ${agents.join(", ") || "no agents"}, and the Studio, at ${url}`),
    };
  });
}

export function worker(
  invocation: Invocation,
  { host, port, model }: { host?: string; port?: number; model?: string },
): Promise<void> {
  if (host !== undefined && port === undefined)
    invocation.terminal.progress("--host has no effect without --port, so no metrics are served.");
  return runUntilSignal(invocation, model, async (given) => {
    if (given.store === "memory")
      throw new BelayError(
        "invalid_config",
        "A worker needs a store that other processes can reach. Use SQLite or PostgreSQL.",
      );
    const { drained, listen } = await import("@agent/server/host");
    const config = { ...given, worker: true };
    const ready = (url?: string): void =>
      invocation.terminal.line(
        { status: "ready", url },
        `Carrying out the store's runs.${url ? ` Metrics are at ${url}/metrics` : ""}`,
      );
    if (port !== undefined) {
      const { url, service, close } = await listen(config, { host: host ?? "127.0.0.1", port, onlyMetrics: true });
      return { hosted: service.hosted, reload: (next) => service.reload(next), close, ready: () => ready(url) };
    }
    const hosted = await hostRuntime({ ...config, sweepMs: config.sweepMs || pollMs });
    return { hosted, reload: hosted.reload, close: () => drained(hosted), ready };
  });
}

export function mcp(
  invocation: Invocation,
  { model, scope, user }: { model?: string; scope?: string; user?: User },
): Promise<void> {
  const output = invocation.terminal.takeOutput();
  return runUntilSignal(invocation, model, async (config, refresh) => {
    const { drained, serveMcp } = await import("@agent/server/host");
    const ended = once(process.stdin, "end");
    const service = await serveMcp(config, { output, scope, user, refresh });
    const { hosted } = service;
    return { hosted, reload: hosted.reload, close: () => drained(hosted), ready() {}, ended };
  });
}

/**
 * Runs a service until a signal arrives, and reloads its config when that is edited. The first signal waits for runs to
 * end, and a second exits at once.
 */
async function runUntilSignal(
  invocation: Invocation,
  model: string | undefined,
  start: (config: RuntimeOptions, refresh: () => Promise<void>) => Promise<Started>,
): Promise<void> {
  const { terminal } = invocation;
  const logRejectionsTo = surviveStrayRejections();
  let files: Reloader | undefined;
  const refresh = async (): Promise<void> => {
    const notice = await files?.refresh();
    if (notice) terminal.progress(notice);
  };
  const { options, reloader } = await invocation.reloadable({ model });
  // Warnings are logged by default, since nothing else would report a session that fails in the background.
  const log = options.log ?? (options.logger ? undefined : ({ level: "warn" } as const));
  const { hosted, reload, close, ready, ended } = await start({ ...options, log }, refresh);
  logRejectionsTo(hosted);
  files = reloader(reload);
  const timer = setInterval(refresh, pollMs);

  const signals = ["SIGTERM", "SIGINT"];
  process.removeAllListeners("SIGTERM");
  const stopped = Promise.race([...signals.map((signal) => once(process, signal)), ...(ended ? [ended] : [])]);
  ready();
  await stopped;
  clearInterval(timer);
  for (const signal of signals) process.on(signal, () => process.exit(exitCodes.cancelled));
  terminal.progress("Stopping once the runs that are going on have ended. A second signal does not wait.");
  await close();
}
