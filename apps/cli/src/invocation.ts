import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { BelayError, isBelayError, type Model } from "@agent/contracts";
import { createRuntime, loadConfig, type Runtime, type RuntimeOptions } from "@agent/interface";
import { loadStoreConfig, sqlitePath } from "@agent/interface/host";
import type { Terminal } from "./terminal.ts";

export type CommonFlags = { config?: string; store?: string; profile?: string; json?: boolean };

const defaultStore = "sqlite:.belay/belay.db";

const standIn: Model = {
  provider: "none",
  id: "none",
  price: { inputPerMTok: 0, outputPerMTok: 0 },
  generate: () => Promise.reject(new Error("A check calls no model.")),
};

/** One use of the command: its common flags, its terminal and the runtime that it opens. */
export class Invocation {
  readonly terminal: Terminal;
  /** The config's folder, once `openMemory` has read it. */
  baseDir = ".";
  readonly #flags: CommonFlags;
  #runtime: Runtime | undefined;
  #model: string | undefined;

  constructor(flags: CommonFlags, terminal: Terminal) {
    this.#flags = flags;
    this.terminal = terminal;
  }

  /** For commands that advance a run. `agent` is the one chosen, or else the config's first. */
  async openWithAgents(flags: { agent?: string; model?: string }): Promise<{ runtime: Runtime; agent: string }> {
    this.#model = flags.model;
    const config = await loadConfig(this.#source());
    const agent = flags.agent ?? config.agents[0]?.name;
    if (agent === undefined)
      throw new BelayError("invalid_config", "The config has no agents. Add one to its agents list.");
    // A model file named on the command line is found from here, not from the config's folder.
    const model = flags.model?.replace(/^local\/([^~].*\.gguf)$/i, (_, file: string) => `local/${resolve(file)}`);
    const agents = config.agents.map((one) => (model && "model" in one ? { ...one, model } : one));
    return { runtime: await this.#open({ ...config, agents, store: this.#store(config) }), agent };
  }

  /** For commands that only read or cancel. They need no key, and create no database. */
  async openStore(): Promise<Runtime> {
    const config = this.#flags.store === undefined ? await loadStoreConfig(this.#source()) : {};
    return this.#open({ agents: [], store: this.#existing(this.#store(config)), onInterrupt: config.onInterrupt });
  }

  /** With the config's embedding model, if it `embeds`. Only a command that `writes` creates a database. */
  async openMemory({ embeds = false, writes = false }): Promise<Runtime> {
    const config = await loadStoreConfig(this.#source(), { withMemory: true });
    const { memory, providers, secrets, baseDir = "." } = config;
    this.baseDir = baseDir;
    const store = writes ? this.#store(config) : this.#existing(this.#store(config));
    const isOwn = memory !== undefined && "search" in memory;
    const warn = (fields: object): void =>
      this.terminal.progress(`Only full text is used for now. ${"error" in fields ? fields.error : ""}`);
    const logger = { debug() {}, info() {}, warn, error: warn };
    return this.#open({
      agents: [],
      store,
      providers,
      secrets,
      baseDir,
      logger,
      memory: embeds || isOwn ? memory : { ...memory, embedding: undefined },
    });
  }

  /** With the config's agents, but where a deploy is gated there may be no key for their models. */
  async openToCheck(): Promise<Runtime> {
    const config = await loadConfig(this.#source());
    const options = { ...config, store: this.#existing(this.#store(config)) };
    try {
      return await this.#open(options);
    } catch (error) {
      if (!isBelayError(error) || error.code !== "missing_key") throw error;
      this.terminal.progress("A model's key is not set here, so the models are not checked.");
      // A guard may have a model too, and a check calls no other hook than this.
      const onCalls = ({ middleware }: Pick<RuntimeOptions, "middleware">): Pick<RuntimeOptions, "middleware"> => ({
        middleware: middleware?.filter(({ beforeTool }) => beforeTool),
      });
      return this.#open({
        ...options,
        ...onCalls(config),
        agents: config.agents.map((agent) => ({
          ...agent,
          ...onCalls(agent),
          ...("model" in agent && { model: standIn, context: undefined }),
        })),
        memory: undefined,
      });
    }
  }

  /** A command line that the user can paste, with the flags that lead to the same store and model. */
  suggest(...words: string[]): string {
    const { config, store, profile } = this.#flags;
    const model = /^(resume|approve|deny|reply|resolve|chat)$/.test(words[0] ?? "") ? this.#model : undefined;
    const flags = Object.entries({ config, store, profile, model }).flatMap(([name, value]) =>
      value === undefined ? [] : [`--${name}`, value],
    );
    return [process.env.BELAY_COMMAND ?? "belay", ...[...words, ...flags].map(shellWord)].join(" ");
  }

  async close(): Promise<void> {
    await this.#runtime?.close();
  }

  /** A command acts only on what it was asked about, so it does not sweep. */
  async #open(options: RuntimeOptions): Promise<Runtime> {
    this.#runtime = await createRuntime({ ...options, sweepMs: false });
    return this.#runtime;
  }

  /** The store, or an empty one in place of a file that does not exist. */
  #existing(store: RuntimeOptions["store"]): RuntimeOptions["store"] {
    const path = typeof store === "string" ? sqlitePath(store, ".") : undefined;
    if (path === undefined || existsSync(path)) return store;
    this.terminal.progress(`There is no store at ${path} yet.`);
    return "memory";
  }

  #source(): { path?: string; profile?: string } {
    return { path: this.#flags.config ?? (process.env.BELAY_CONFIG || undefined), profile: this.#flags.profile };
  }

  #store(config: Pick<RuntimeOptions, "store" | "baseDir">): RuntimeOptions["store"] {
    const store = this.#flags.store ?? config.store ?? defaultStore;
    const from = this.#flags.store === undefined ? (config.baseDir ?? ".") : ".";
    const path = typeof store === "string" ? sqlitePath(store, from) : undefined;
    return path === undefined ? store : `sqlite:${path}`;
  }
}

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
