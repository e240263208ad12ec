import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { BelayError, isRecord } from "@agent/contracts";
import { check } from "@agent/contracts/options";
import * as z from "zod";
import { credentialsOfModels } from "../options/credentials.ts";
import { withMembers } from "../options/prepare-options.ts";
import { applyProfile, profileName } from "../options/profiles.ts";
import { type RuntimeOptions, runtimeSchema } from "../options/runtime-options.ts";
import { readEnvFiles } from "../options/variables.ts";
import { importModule } from "./import-module.ts";
import { type Reading, readYamlConfig } from "./yaml-config.ts";

export type ConfigSource = {
  /** The config file. Default: the one `belay.config.*` or `belay.yaml` in the working folder. */
  path?: string;
  /**
   * Which profile applies. Default: the config's `profile`, else `BELAY_PROFILE`, else `NODE_ENV`, else `development`.
   */
  profile?: string;
};

const sourceSchema = z.strictObject(
  { path: z.string().optional(), profile: z.string().optional() },
  { error: ({ code }) => (code === "invalid_type" ? 'give options, as in { path: "belay.yaml" }.' : undefined) },
);

const fileNames = [
  "belay.config.ts",
  "belay.config.mts",
  "belay.config.js",
  "belay.config.mjs",
  "belay.yaml",
  "belay.yml",
];

/**
 * Reads `.env` into the environment, then reads a config file, and gives validated options for `createRuntime`.
 *
 * @example
 * ```ts
 * import { createRuntime, loadConfig } from "belay-agent";
 *
 * const runtime = await createRuntime(await loadConfig({ path: "belay.yaml", profile: "production" }));
 * ```
 */
export async function loadConfig(source: ConfigSource = {}): Promise<RuntimeOptions> {
  return readConfig(check(sourceSchema, source, "loadConfig"));
}

/**
 * Reads only where a config's data is kept. It is for commands that run no agent, and so need no key, no tool and not
 * even a config file.
 */
export async function loadStoreConfig(
  source: ConfigSource,
  { withMemory = false } = {},
): Promise<
  Pick<
    RuntimeOptions,
    "store" | "baseDir" | "onInterrupt" | "memory" | "providers" | "credentials" | "secrets" | "telemetry"
  >
> {
  if (source.path === undefined && findConfig() === undefined) return {};
  const config = await readConfig(source, { only: withMemory ? ["memory", "providers", "credentials"] : [] });
  const { store, baseDir, onInterrupt, memory, providers, credentials, secrets = [], telemetry } = config;
  if (!withMemory) return { store, baseDir, onInterrupt, secrets, telemetry };
  return {
    store,
    baseDir,
    onInterrupt,
    memory,
    providers,
    credentials,
    secrets: [...secrets, ...credentialsOfModels(config)],
  };
}

/**
 * Reads a config whose keys and URLs need not be set. It is for checking a recording, which calls no model and no
 * tool.
 */
export function loadOfflineConfig(source: ConfigSource): Promise<RuntimeOptions> {
  return readConfig(source, { offline: true });
}

export function configPathOf(source: ConfigSource): string {
  const path = source.path === undefined ? findConfig() : resolve(source.path);
  if (path !== undefined) return path;
  const message = `There is no belay.config.ts or belay.yaml in ${process.cwd()}. Write one with belay init, or name one with --config.`;
  throw new BelayError("invalid_config", message);
}

export function isYaml(path: string): boolean {
  return /\.(ya?ml|json)$/i.test(path);
}

async function readConfig(source: ConfigSource, reading: Reading = {}): Promise<RuntimeOptions> {
  const path = configPathOf(source);
  const folder = dirname(path);
  const profile = loadEnvironment([folder, process.cwd()], source.profile);
  const given = isYaml(path) ? await readYamlConfig(path, profile, reading) : await readModule(path);
  const options = check(runtimeSchema, given, path);
  return applyProfile({
    ...withMembers(options),
    baseDir: resolve(folder, options.baseDir ?? "."),
    profile: source.profile ?? options.profile,
  });
}

function findConfig(): string | undefined {
  const found = fileNames.filter((name) => existsSync(name));
  if (found.length > 1) {
    throw new BelayError(
      "invalid_config",
      `Both ${found[0]} and ${found[1]} are here. Remove one, or choose with --config.`,
    );
  }
  return found[0] && resolve(found[0]);
}

/** The real environment wins over `.env.<profile>`, which wins over `.env`. Returns the profile's name. */
function loadEnvironment(folders: string[], chosen: string | undefined): string {
  const common = readEnvFiles(folders, ".env");
  const profile = profileName(
    chosen || process.env.BELAY_PROFILE || common.BELAY_PROFILE || process.env.NODE_ENV || common.NODE_ENV,
  );
  for (const [name, value] of Object.entries({ ...common, ...readEnvFiles(folders, `.env.${profile}`) })) {
    process.env[name] ||= value;
  }
  return profile;
}

async function readModule(path: string): Promise<unknown> {
  const options = await (await importModule(path, "config file")).default;
  if (isRecord(options) && typeof options.run !== "function") return options;
  throw new BelayError("invalid_config", `${path} must export the runtime's options: export default { agents: [...] }`);
}
