import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "@agent/contracts";
import { isFlow } from "../options/agent-options.ts";
import type { RuntimeOptions } from "../options/runtime-options.ts";
import { isYaml } from "./load-config.ts";

export type Reloadable = {
  configPath: string;
  /** What the runtime was made with. */
  options: RuntimeOptions;
  /** Reads the config afresh. It is called only for YAML, since code cannot be unloaded. */
  load(): Promise<RuntimeOptions>;
  reload(options: RuntimeOptions): Promise<void>;
  /** The agents that an edit must not remove. */
  needs?: readonly string[];
};

const fixedAtStart = [
  "store",
  "memory",
  "log",
  "concurrency",
  "sweepMs",
  "worker",
  "telemetry",
  "observers",
  "credentials",
  "baseDir",
] as const;

/**
 * Keeps a runtime's agents in step with their files. It compares the files' contents when asked, and uses no watcher,
 * so it works however an editor saves.
 */
export class Reloader {
  readonly #target: Reloadable;
  #options: RuntimeOptions;
  /** Each file's hash when it was last looked at. */
  #seen: Map<string, string>;
  /** The config's hash when it was last applied. */
  #applied: string | undefined;
  #lastRefresh: Promise<unknown> = Promise.resolve();

  constructor(target: Reloadable) {
    this.#target = target;
    this.#options = target.options;
    this.#seen = hashed([target.configPath, ...filesOf(target.options)]);
    this.#applied = this.#seen.get(target.configPath);
  }

  /** Applies any edit since the last call, and gives a message about it for a person. Never rejects. */
  refresh(): Promise<string | undefined> {
    const news = this.#lastRefresh.then(() => this.#refresh());
    this.#lastRefresh = news;
    return news;
  }

  async #refresh(): Promise<string | undefined> {
    const { configPath, options: first, load, reload } = this.#target;
    const now = hashed([...this.#seen.keys()]);
    const changed = [...now].filter(([path, digest]) => this.#seen.get(path) !== digest).map(([path]) => path);
    if (changed.length === 0) return undefined;
    this.#seen = now;
    const isCodeEdited = !isYaml(configPath) && changed.includes(configPath);
    const restart = isCodeEdited ? `${configPath} has changed, and code is read only at start. Restart to use it.` : "";
    if (isCodeEdited && changed.length === 1) return restart;
    try {
      const options = isYaml(configPath) && now.get(configPath) !== this.#applied ? await load() : this.#options;
      // Watch the new config's files before they are read, and even if that fails, since creating a missing one is an edit too.
      this.#seen = new Map([...hashed(filesOf(options)), ...now]);
      const emptied = changed.find((path) => filesOf(options).includes(path) && now.get(path) === empty);
      // An editor that saves in place empties the file first.
      if (emptied) throw new Error(`${emptied} is empty.`);
      const gone = this.#target.needs?.find((name) => !options.agents.some((agent) => agent.name === name));
      if (gone) throw new Error(`the agent "${gone}" is in use, and is no longer in the config.`);
      await reload(options);
      [this.#options, this.#applied] = [options, now.get(configPath)];
      const fixed = fixedAtStart.filter((name) => !isDeepStrictEqual(options[name], first[name]));
      const later = fixed.length > 0 ? `The change to ${fixed.join(", ")} needs a restart.` : "";
      return [`Reloaded ${changed.join(", ")}. New runs use it.`, later, restart].filter(Boolean).join(" ");
    } catch (error) {
      return `The edit was not taken in, and runs go on as before: ${messageOf(error)}`;
    }
  }
}

/** The files that wiring reads for these agents. */
export function filesOf({ agents, baseDir = "." }: RuntimeOptions): string[] {
  return agents.flatMap((agent) => {
    if (isFlow(agent)) return [];
    const { instructions, mcpServers } = agent;
    const files = [typeof instructions === "object" && instructions.file, typeof mcpServers === "string" && mcpServers];
    return files.flatMap((file) =>
      !file ? [] : typeof file === "string" ? resolve(baseDir, file) : fileURLToPath(file.href),
    );
  });
}

const empty = hash("sha256", "");

/** Each file's hash, by its path. */
export function hashed(paths: readonly string[]): Map<string, string> {
  return new Map(
    paths.map((path) => {
      try {
        return [path, hash("sha256", readFileSync(path))];
      } catch {
        return [path, "unreadable"];
      }
    }),
  );
}
