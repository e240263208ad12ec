import { resolve } from "node:path";
import { providerNames } from "@agent/capability-llm";
import { BelayError } from "@agent/contracts";
import { knownSecrets, pinoLogger, safeLogger, secretsInEnv, timerDispatcher } from "@agent/infra";
import { Engine } from "@agent/orchestration";
import type { RuntimeOptions } from "../options/runtime-options.ts";
import { version } from "../version.ts";
import { openStore } from "./open-store.ts";
import { standardExecutor } from "./standard-executor.ts";
import { type WiredAgent, wireAgent } from "./wire-agent.ts";

/** The one place where the layers meet. `close` stops the engine, then closes what was opened for it. */
export async function wireRuntime(options: RuntimeOptions): Promise<{ engine: Engine; close(): Promise<void> }> {
  const { baseDir = process.cwd(), store: storeOption = "memory", log, sweepMs = 5000 } = options;
  const agents: WiredAgent[] = [];
  for (const agent of options.agents) {
    if (agents.some(({ name }) => name === agent.name)) {
      throw new BelayError("invalid_config", `Two agents are named "${agent.name}". Rename one of them.`);
    }
    agents.push(await wireAgent(agent, baseDir));
  }
  const providers = new Set([...providerNames, ...agents.map(({ model }) => model.provider)]);
  const stray = Object.keys(options.concurrency?.providers ?? {}).find((name) => !providers.has(name));
  if (stray !== undefined) {
    throw new BelayError(
      "invalid_config",
      `concurrency.providers names "${stray}". Use one of: ${[...providers].join(", ")}.`,
    );
  }
  const secrets = knownSecrets([
    ...agents.flatMap((agent) => agent.secrets),
    ...secretsInEnv(process.env),
    ...(options.secrets ?? []).filter((secret) => secret !== undefined),
  ]);
  const standard = standardExecutor(agents, secrets);
  const executor = typeof options.executor === "function" ? options.executor(standard) : (options.executor ?? standard);

  const opened: { close(): unknown }[] = [];
  const closeOpened = async (): Promise<void> => {
    for (const resource of opened.splice(0)) await resource.close();
  };
  const own = <T extends { close(): unknown }>(resource: T): T => {
    opened.push(resource);
    return resource;
  };
  try {
    const { level, destination = "stderr" } = log ?? {};
    const place = /^std(out|err)$/.test(destination) ? destination : resolve(baseDir, destination);
    const logger =
      options.logger ??
      (log && level !== "silent" ? own(await pinoLogger({ level, destination: place })).logger : undefined);
    const engine = new Engine({
      agents,
      store: typeof storeOption === "string" ? own(await openStore(storeOption, baseDir)) : storeOption,
      executor,
      secrets,
      concurrency: { sessions: 100, models: 32, tools: 64, providers: {}, ...options.concurrency },
      dispatcher: options.dispatcher ?? timerDispatcher(),
      sweepMs: sweepMs === false ? undefined : sweepMs,
      onInterrupt: options.onInterrupt,
      logger: logger && safeLogger(logger, secrets),
      version,
    });
    const close = async (): Promise<void> => {
      await engine.close();
      // A write that has outlived its timeout may never end, so nobody waits for it, but its result still needs the store.
      const stragglers = engine.stragglersEnded();
      if (stragglers) stragglers.then(closeOpened).catch(() => {});
      else await closeOpened();
    };
    return { engine, close };
  } catch (error) {
    await closeOpened();
    throw error;
  }
}
