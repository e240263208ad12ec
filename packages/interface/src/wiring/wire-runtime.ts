import { resolve } from "node:path";
import { readArtifactTool } from "@agent/capability-tools";
import { BelayError, type Logger, type LongTermMemory, type Secrets, type Store, version } from "@agent/contracts";
import {
  credentialShapes,
  credentialsFrom,
  FetchedSecrets,
  knownSecrets,
  openStore,
  pinoLogger,
  randomIds,
  safeLogger,
  secretsInAddress,
  secretsInEnv,
  systemClock,
} from "@agent/infra";
import { artifactReader, Engine, readArtifact, withoutAsyncContext } from "@agent/orchestration";
import type { RuntimeOptions } from "../options/runtime-options.ts";
import { memoryEraser } from "./erase-memories.ts";
import { ModelFactory } from "./model-factory.ts";
import { Sources } from "./sources.ts";
import { StoreHealth } from "./store-health.ts";
import type { Team } from "./team.ts";
import { wireCluster } from "./wire-cluster.ts";
import { type MemoryParts, wireMemory } from "./wire-memory.ts";
import { wireExecutor, wireTeam } from "./wire-team.ts";
import { wireTelemetry } from "./wire-telemetry.ts";
import { withoutInheritedSearch } from "./wrapped-store.ts";

export type Wired = {
  engine: Engine;
  team(): Team;
  store: Store;
  /** Rejects while the store cannot be written to. */
  checkWrites(): Promise<void>;
  memory: LongTermMemory;
  secrets: Secrets;
  logger?: Logger;
  /** Takes the agents, guards, providers and prices of these options, all or nothing. One call at a time. */
  reload(options: RuntimeOptions): Promise<void>;
  /** Stops the engine, then closes what was opened for it. */
  close(): Promise<void>;
};

/**
 * The one place where the layers meet. The connections, timers and queue that it opens serve every caller, so they must
 * not hold the async context of the caller who happens to create the runtime.
 */
export function wireRuntime(options: RuntimeOptions, Factory = ModelFactory): Promise<Wired> {
  return withoutAsyncContext(() => wireLayers(options, Factory));
}

async function wireLayers(options: RuntimeOptions, Factory: typeof ModelFactory): Promise<Wired> {
  const { baseDir = process.cwd(), store: storeOption = "memory", log, sweepMs = 5000 } = options;
  if (options.worker === false && storeOption === "memory") {
    const message = "With no worker here, runs need a store that another process can reach. Use SQLite or PostgreSQL.";
    throw new BelayError("invalid_config", message);
  }
  const configured = knownSecrets([...secretsInEnv(process.env), ...secretsIn(options)]);
  const fetched = new FetchedSecrets();
  const secrets = fetched.besides(configured);
  const credentials = credentialsFrom(options.credentials, fetched);
  const factory = new Factory(options, baseDir, configured.add, credentials);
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
    const sources = own(new Sources({ baseDir, addSecrets: configured.add, logger: safe, credentials }));
    const shared = { baseDir, factory, memory, artifactReader: reader, sources, secrets };
    let team = await wireTeam(options, shared);
    const executor = wireExecutor(options, () => team, credentials);
    const store = typeof storeOption === "string" ? own(await openStore(storeOption, baseDir)) : storeOption;
    parts = { store, factory, secrets, logger: safe };
    if ([...team.agents.values()].some((agent) => agent.memory)) await memory.open();
    const telemetry = own(wireTelemetry(options.telemetry, parts));
    const concurrency = { sessions: 100, models: 32, tools: 64, providers: {}, ...options.concurrency };
    const membership = await wireCluster(options, { store, sessions: concurrency.sessions, logger: safe }, own);
    const health = new StoreHealth(withoutInheritedSearch(store));
    const engine = new Engine({
      agents: team.plans,
      store: health.watched,
      clock: systemClock,
      random: () => Math.random(),
      ids: randomIds,
      executor,
      secrets,
      outputFilter: credentialShapes,
      concurrency,
      ...membership,
      sweepMs: sweepMs === false ? undefined : sweepMs,
      onInterrupt: options.onInterrupt,
      observers: options.observers,
      onRest: telemetry.onRest,
      eraseMemories: memoryEraser(options.memory, store),
      logger: parts.logger,
      version,
    });
    const close = async (): Promise<void> => {
      await engine.close();
      // A write that has outlived its timeout may never end, so nobody waits for it, but its result still needs the store.
      const overdueWrites = engine.overdueWritesEnded();
      if (overdueWrites) overdueWrites.then(closeOpened).catch(() => {});
      else await closeOpened();
    };
    const reload = (next: RuntimeOptions): Promise<void> =>
      sources.replacing(async () => {
        configured.add(secretsIn(next));
        const wired = await wireTeam(next, {
          ...shared,
          factory: new Factory(next, baseDir, configured.add, credentials),
        });
        const unused = engine.replaceAgents(wired.plans);
        team = wired;
        return { unused };
      });
    const checkWrites = (): Promise<void> => health.checkWrites(engine.notes);
    return { engine, team: () => team, store, checkWrites, memory, secrets, logger: safe, reload, close };
  } catch (error) {
    await closeOpened();
    throw error;
  }
}

function secretsIn({ secrets = [], server, store }: RuntimeOptions): string[] {
  return [...secrets, ...secretsInAddress(store), ...(server?.keys ?? []).map(({ key }) => key)].filter(
    (secret) => secret !== undefined,
  );
}
