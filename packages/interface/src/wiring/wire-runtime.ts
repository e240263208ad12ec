import { resolve } from "node:path";
import { providerNames } from "@agent/capability-llm";
import { readArtifactTool } from "@agent/capability-tools";
import { BelayError, type LongTermMemory, type Secrets } from "@agent/contracts";
import { credentialShapes, knownSecrets, pinoLogger, safeLogger, secretsInEnv, timerDispatcher } from "@agent/infra";
import { artifactReader, Engine, readArtifact } from "@agent/orchestration";
import type { RuntimeOptions } from "../options/runtime-options.ts";
import { version } from "../version.ts";
import { ModelFactory } from "./model-factory.ts";
import { openStore } from "./open-store.ts";
import { standardExecutor } from "./standard-executor.ts";
import { Team } from "./team.ts";
import type { WiredAgent } from "./wire-agent.ts";
import { assertDenials, wireGuards } from "./wire-guards.ts";
import { type MemoryParts, wireMemory } from "./wire-memory.ts";
import { Sources } from "./wire-tools.ts";

/** The one place where the layers meet. `close` stops the engine, then closes what was opened for it. */
export async function wireRuntime(options: RuntimeOptions): Promise<{
  engine: Engine;
  team: Team;
  memory: LongTermMemory;
  secrets: Secrets;
  close(): Promise<void>;
}> {
  const { baseDir = process.cwd(), store: storeOption = "memory", log, sweepMs = 5000 } = options;
  const secrets = knownSecrets([
    ...secretsInEnv(process.env),
    ...(options.secrets ?? []).filter((secret) => secret !== undefined),
  ]);
  const factory = new ModelFactory(options, baseDir, secrets.add);
  // The store is opened last, so that a bad config leaves no file behind. Tools need it only once they run.
  let parts: MemoryParts;
  const memory = wireMemory(options.memory, () => parts);
  const reader = readArtifactTool(artifactReader, (session, id) => readArtifact(parts.store, session, id));
  const opened: { close(): unknown }[] = [];
  const closeOpened = async (): Promise<void> => {
    for (const resource of opened.splice(0).reverse()) await resource.close();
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
    const safe = logger && safeLogger(logger, secrets);
    const sources = own(new Sources({ baseDir, addSecrets: secrets.add, logger: safe }));
    const guards = await wireGuards(options, factory);
    const team = new Team({ baseDir, factory, memory, artifactReader: reader, sources, guards });
    await team.add(options.agents);
    const agents = [...team.agents.values()];
    assertProviders(options, agents);
    if (agents.length > 0)
      assertDenials(
        "the runtime",
        guards.permissions,
        agents.flatMap(({ tools }) => tools.list()),
      );
    const standard = standardExecutor(team.agents, secrets);
    const executor =
      typeof options.executor === "function" ? options.executor(standard) : (options.executor ?? standard);
    const store = typeof storeOption === "string" ? own(await openStore(storeOption, baseDir)) : storeOption;
    parts = { store, factory, secrets, logger: safe };
    if (agents.some((agent) => agent.memory)) await memory.open();
    const engine = new Engine({
      agents: team.plans,
      store,
      executor,
      secrets,
      outputFilter: credentialShapes,
      concurrency: { sessions: 100, models: 32, tools: 64, providers: {}, ...options.concurrency },
      dispatcher: options.dispatcher ?? timerDispatcher(),
      sweepMs: sweepMs === false ? undefined : sweepMs,
      onInterrupt: options.onInterrupt,
      logger: parts.logger,
      version,
    });
    const close = async (): Promise<void> => {
      await engine.close();
      // A write that has outlived its timeout may never end, so nobody waits for it, but its result still needs the store.
      const stragglers = engine.stragglersEnded();
      if (stragglers) stragglers.then(closeOpened).catch(() => {});
      else await closeOpened();
    };
    return { engine, team, memory, secrets, close };
  } catch (error) {
    await closeOpened();
    throw error;
  }
}

/** A misspelt name would leave the real provider at the default limit. What a function will choose cannot be known. */
function assertProviders(options: RuntimeOptions, agents: readonly WiredAgent[]): void {
  const known = new Set([...providerNames, ...Object.keys(options.providers ?? {})]);
  for (const { lineup, summarizer } of agents) {
    if (summarizer) known.add(summarizer.provider);
    if (typeof lineup === "function") return;
    for (const { provider } of lineup.models) known.add(provider);
  }
  const stray = Object.keys(options.concurrency?.providers ?? {}).find((name) => !known.has(name));
  if (stray === undefined) return;
  throw new BelayError(
    "invalid_config",
    `concurrency.providers names "${stray}". Use one of: ${[...known].join(", ")}.`,
  );
}
