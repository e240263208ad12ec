import { existsSync } from "node:fs";
import { BelayError, isBelayError } from "@agent/contracts";
import { loadConfig, type Runtime, type RuntimeOptions } from "@agent/interface";
import {
  configPathOf,
  type Hosted,
  hostRuntime,
  loadOfflineConfig,
  loadStoreConfig,
  localIdFrom,
  Reloader,
  sqlitePath,
  standIn,
  withoutPassword,
} from "@agent/interface/host";
import { commandName } from "./command-name.ts";
import type { Terminal } from "./terminal.ts";

export type CommonFlags = { config?: string; store?: string; profile?: string; json?: boolean };

export const defaultStore = "sqlite:.belay/belay.db";

/** Settings from the command line that replace the config's. */
/** With `keepsListed`, a model of that name that an agent lists keeps its options, such as its address and key. */
export type Overrides = { model?: string; keepsListed?: boolean };

/** One use of the command: its common flags, its terminal and the runtime that it opens. */
export class Invocation {
  readonly terminal: Terminal;
  /** The config's folder, once `openMemory` has read it. */
  baseDir = ".";
  /** Called by `close`, to stop anything else that the command has started. */
  onClose: (() => Promise<void>) | undefined;
  readonly #flags: CommonFlags;
  /** The common flags that were given, and that the command has not used so far. */
  readonly #unused: Set<keyof CommonFlags>;
  #hosted: Hosted | undefined;
  #model: string | undefined;

  constructor(flags: CommonFlags, terminal: Terminal) {
    this.#flags = flags;
    this.#unused = new Set((["config", "store", "profile"] as const).filter((name) => flags[name] !== undefined));
    this.terminal = terminal;
  }

  /**
   * Opens a runtime with the config's agents, for commands that advance a run. `agent` is the one chosen, or else the
   * config's first.
   */
  async openWithAgents(
    flags: { agent?: string } & Overrides,
  ): Promise<{ runtime: Runtime; agent: string; reloader(): Reloader }> {
    this.#model = flags.model;
    const { options, reloader } = await this.reloadable(flags);
    const agent = flags.agent ?? firstAgent(options);
    const runtime = await this.#open(options);
    return { runtime, agent, reloader: () => reloader(this.hosted.reload, [agent]) };
  }

  /** Loads the config, with its store resolved. `reloader` makes a `Reloader`, which applies later edits to a runtime. */
  async reloadable(
    overrides: Overrides,
  ): Promise<{ options: RuntimeOptions; reloader(reload: Hosted["reload"], needs?: string[]): Reloader }> {
    const load = async (): Promise<RuntimeOptions> => {
      const config = await this.config(overrides);
      return { ...config, store: this.#store(config) };
    };
    const options = await load();
    return {
      options,
      reloader: (reload, needs) => new Reloader({ configPath: this.configPath(), options, load, reload, needs }),
    };
  }

  /** This command's config, or the one at `path`. */
  async config(overrides: Overrides, path = this.#source().path): Promise<RuntimeOptions> {
    return overridden(await loadConfig({ ...this.#source(), path }), overrides);
  }

  async offlineConfig(overrides: Overrides): Promise<RuntimeOptions> {
    return overridden(await loadOfflineConfig(this.#source()), overrides);
  }

  configPath(): string {
    return configPathOf(this.#source());
  }

  get profile(): string | undefined {
    return this.#flags.profile ?? process.env.BELAY_PROFILE;
  }

  /** The runtime that was opened last, with what only a host may do to it. */
  get hosted(): Hosted {
    if (!this.#hosted) throw new Error("No runtime has been opened.");
    return this.#hosted;
  }

  get runtime(): Runtime {
    return this.hosted.runtime;
  }

  /** Opens a runtime with no agents, which needs no model's key. It creates no database unless the command `writes`. */
  async openStore({ writes = false } = {}): Promise<Runtime> {
    const config = this.#flags.store === undefined ? await loadStoreConfig(this.#source()) : {};
    const { onInterrupt, secrets, telemetry } = config;
    const store = writes ? this.#store(config) : this.#existing(this.#store(config));
    return this.#open({ agents: [], store, onInterrupt, secrets, telemetry });
  }

  /** The store that this command would use, with any path made absolute. */
  async store(): Promise<RuntimeOptions["store"]> {
    return this.#store(this.#flags.store === undefined ? await loadStoreConfig(this.#source()) : {});
  }

  /** Most commands take a missing file for an empty store. This refuses one, where a mistyped path would pass for success. */
  async assertStoreExists(): Promise<void> {
    const path = missingFileOf(await this.store());
    if (path !== undefined)
      throw new BelayError("invalid_store", `There is no store at ${path}. Name the right one with --store.`);
  }

  /**
   * Opens a runtime for the memory commands. It loads the embedding model only if the command `embeds`, and creates a
   * database only if it `writes`.
   */
  async openMemory({ embeds = false, writes = false }): Promise<Runtime> {
    const config = await loadStoreConfig(this.#source(), { withMemory: true });
    const { memory, providers, secrets, credentials, baseDir = "." } = config;
    this.baseDir = baseDir;
    const store = writes ? this.#store(config) : this.#existing(this.#store(config));
    const isOwnBackend = memory !== undefined && "search" in memory;
    const warn = (fields: object): void =>
      this.terminal.progress(`Only full text is used for now. ${"error" in fields ? fields.error : ""}`);
    const logger = { debug() {}, info() {}, warn, error: warn };
    const used = embeds || isOwnBackend ? memory : { ...memory, embedding: undefined, minSimilarity: undefined };
    return this.#open({ agents: [], store, providers, secrets, credentials, baseDir, logger, memory: used });
  }

  /**
   * Opens a runtime for `belay check`. That often runs in CI, with no model's key, in which case the models are
   * replaced by stand-ins.
   */
  async openToCheck(): Promise<Runtime> {
    const config = await loadConfig(this.#source());
    const options = { ...config, store: this.#existing(this.#store(config)) };
    try {
      return await this.#open(options);
    } catch (error) {
      if (!isBelayError(error) || error.code !== "missing_key") throw error;
      this.terminal.progress("A model's key is not set here, so the models are not checked.");
      // A guard may need a model's key too. A check calls only `beforeTool`, so other middleware is dropped.
      const onlyToolGuards = ({
        middleware,
      }: Pick<RuntimeOptions, "middleware">): Pick<RuntimeOptions, "middleware"> => ({
        middleware: middleware?.filter(({ beforeTool }) => beforeTool),
      });
      return this.#open({
        ...options,
        ...onlyToolGuards(config),
        agents: config.agents.map((agent) => ({
          ...agent,
          ...onlyToolGuards(agent),
          ...("model" in agent && { model: standIn, context: undefined }),
        })),
        memory: undefined,
      });
    }
  }

  /** A command line that the user can paste, with the flags that lead to the same store and model. */
  suggest(...words: string[]): string {
    return this.suggestFor(this.#flags.store, ...words);
  }

  suggestFor(store: string | undefined, ...words: string[]): string {
    const { config, profile } = this.#flags;
    const model = /^(resume|approve|deny|reply|resolve|chat)$/.test(words[0] ?? "") ? this.#model : undefined;
    const flags = Object.entries({ config, store: store && withoutPassword(store), profile, model }).flatMap(
      ([name, value]) => (value === undefined ? [] : [`--${name}`, value]),
    );
    return [commandName(), ...[...words, ...flags].map(shellWord)].join(" ");
  }

  /** Every command takes the common flags, so that a script can always pass them. One that made no difference is named. */
  noteUnusedFlags(): void {
    for (const name of this.#unused) this.terminal.progress(`--${name} had no effect on this command.`);
  }

  async close(): Promise<void> {
    await this.onClose?.();
    await this.#hosted?.runtime.close();
  }

  /**
   * Opens a runtime that does not sweep the store, so that a command acts only on the runs it was asked about, and that
   * runs them in this process.
   */
  async #open(options: RuntimeOptions): Promise<Runtime> {
    await this.#hosted?.runtime.close();
    this.#hosted = await hostRuntime({ ...options, sweepMs: false, worker: true });
    return this.#hosted.runtime;
  }

  /** The store, or an empty one in place of a file that does not exist. */
  #existing(store: RuntimeOptions["store"]): RuntimeOptions["store"] {
    const path = missingFileOf(store);
    if (path === undefined) return store;
    this.terminal.progress(`There is no store at ${path} yet.`);
    return "memory";
  }

  #source(): { path?: string; profile?: string } {
    this.#unused.delete("config");
    this.#unused.delete("profile");
    return { path: this.#flags.config ?? (process.env.BELAY_CONFIG || undefined), profile: this.#flags.profile };
  }

  #store(config: Pick<RuntimeOptions, "store" | "baseDir">): RuntimeOptions["store"] {
    this.#unused.delete("store");
    const store = this.#flags.store ?? config.store ?? defaultStore;
    const from = this.#flags.store === undefined ? (config.baseDir ?? ".") : ".";
    const path = typeof store === "string" ? sqlitePath(store, from) : undefined;
    return path === undefined ? store : `sqlite:${path}`;
  }
}

export function firstAgent({ agents: [first] }: RuntimeOptions): string {
  if (!first) throw new BelayError("invalid_config", "The config has no agents. Add one to its agents list.");
  return first.name;
}

/** A model file named on the command line is found from here, not from the config's folder. */
export function modelFromHere(name: string): string {
  return name.replace(/(?<=^local\/).+/, (id) => localIdFrom(process.cwd(), id));
}

function overridden(config: RuntimeOptions, { model: named, keepsListed }: Overrides): RuntimeOptions {
  const listed = config.agents
    .flatMap((one) => (keepsListed && "model" in one ? one.model : []))
    .find((one) => typeof one === "object" && "id" in one && `${one.provider}/${one.id}` === named);
  const model = listed ?? (named && modelFromHere(named));
  return { ...config, agents: config.agents.map((one) => (model && "model" in one ? { ...one, model } : one)) };
}

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The path of a SQLite store's file, if that does not exist. */
function missingFileOf(store: RuntimeOptions["store"]): string | undefined {
  const path = typeof store === "string" ? sqlitePath(store, ".") : undefined;
  return path === undefined || existsSync(path) ? undefined : path;
}
