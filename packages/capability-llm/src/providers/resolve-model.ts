import { BelayError, type Embedder, type Model } from "@agent/contracts";
import { httpEmbedder } from "../embeddings/http-embedder.ts";
import { localEmbedder } from "../embeddings/local-embedder.ts";
import type { Env } from "../env.ts";
import { localModel } from "../local/local-model.ts";
import { localIdFrom } from "../local/model-source.ts";
import { httpModel } from "../wire/http-model.ts";
import { type Access, accessTo, configError, type ServerFacts } from "./connection.ts";
import type { ModelConfig, ServerOptions } from "./model-config.ts";
import { withOllamaWindow } from "./ollama-window.ts";
import { aliases, type Preset, presets } from "./presets.ts";

/** `keyName` is what an error calls the key, if that is neither a variable nor the option. */
export type Resolver = { env: Env; baseDir: string; servers?: Record<string, ServerOptions>; keyName?: string };

/** A model that is ready to use. */
export type Resolved = ServerFacts & { model: Model };

export const providerNames = [...Object.keys(presets), "local"];

const serverOptions = ["baseUrl", "apiKey", "headers", "protocol"];
const chatOptions = ["structuredOutput", "stream", "cache", "contextWindow", "price", "parser"];

/** Makes a model from its name or config. Throws for a config that could never work. */
export function resolveModel(choice: string | ModelConfig, resolver: Resolver): Resolved {
  const { env, baseDir } = resolver;
  const config = configOf(choice, env);
  const hosted = hostOf(config, resolver);
  if (!hosted) {
    refuseOptions(config, [...serverOptions, "structuredOutput"], "it runs in this process");
    return { model: localModel({ ...config, id: localIdFrom(baseDir, config.id) }, env), secrets: [] };
  }
  const { connection, ...facts } = hosted;
  const model = httpModel(config, connection);
  return { model: config.provider === "ollama" ? withOllamaWindow(model, connection, config) : model, ...facts };
}

/** Makes an embedder from its name or config: a local model, or one behind OpenAI's `/embeddings`. */
export function resolveEmbedder(
  choice: string | ModelConfig,
  resolver: Resolver,
): { embedder: Embedder; secrets: string[] } {
  const config = configOf(choice === "auto" ? "local" : choice, resolver.env);
  const hosted = hostOf(config, resolver);
  refuseOptions(config, chatOptions, "it makes embeddings");
  if (!hosted) {
    refuseOptions(config, [...serverOptions, "timeoutMs", "idleTimeoutMs"], "it runs in this process");
    return { embedder: localEmbedder(config.id, resolver), secrets: [] };
  }
  if (!hosted.connection.protocol.hasEmbeddings) {
    throw configError(
      config,
      "has no OpenAI-compatible embeddings. Use openai-compatible with the baseUrl of a server that has.",
    );
  }
  return { embedder: httpEmbedder(hosted.connection, config), secrets: hosted.secrets };
}

/** Throws if the config has one of these options, which would have no effect. A blank variable gives an empty one. */
function refuseOptions(config: ModelConfig, names: readonly string[], reason: string): void {
  const given = Object.entries(config).find(([name, value]) => names.includes(name) && (value ?? "") !== "");
  if (given) throw configError(config, `cannot use "${given[0]}", since ${reason}. Remove that option.`);
}

/** How to reach the server of a config's provider, or undefined for the local provider, which has none. */
function hostOf(config: ModelConfig, { env, servers = {}, keyName }: Resolver): Access | undefined {
  if (Object.hasOwn(servers, config.provider)) {
    const { baseUrl, keyVariable, headers, apiKey, ...quirks } = servers[config.provider] as ServerOptions;
    const preset = { baseUrl, headers, quirks, keyVariables: keyVariable ? [keyVariable] : undefined };
    return accessTo({ ...config, apiKey: config.apiKey ?? apiKey }, preset, env, keyName);
  }
  if (config.provider === "local") return undefined;
  const provider = Object.hasOwn(aliases, config.provider) ? (aliases[config.provider] as string) : config.provider;
  if (Object.hasOwn(presets, provider))
    return accessTo({ ...config, provider }, presets[provider] as Preset, env, keyName);
  const known = [...providerNames, ...Object.keys(servers)].join(", ");
  throw configError(config, `names no known provider. Use one of: ${known}, or add it to "providers".`);
}

export function configOf<Config extends object = ModelConfig>(choice: string | Config, env: Env): Config | ModelConfig {
  if (typeof choice !== "string") return choice;
  const name = choice === "auto" ? automaticChoice(env) : choice;
  if (name === "local") return { provider: "local", id: "default" };
  const [, provider, id] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
  if (provider !== undefined && id !== undefined) return { provider, id };
  const message = `"${name}" does not name a model. Write provider/id, as in deepseek/deepseek-flash, or "local" or "auto".`;
  throw new BelayError("invalid_config", message);
}

/**
 * The model that `auto` means: `BELAY_MODEL`, or else the default of the first vendor whose key is set, or else the
 * local model. It does not look for servers on this machine.
 */
function automaticChoice(env: Env): string {
  const named = env.BELAY_MODEL?.trim();
  if (named && named !== "auto") return named;
  for (const [provider, { keyVariables: [variable] = [], defaultId }] of Object.entries(presets)) {
    if (defaultId && variable && env[variable]?.trim()) return `${provider}/${defaultId}`;
  }
  return "local";
}
