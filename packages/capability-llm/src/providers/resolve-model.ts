import { resolve } from "node:path";
import { BelayError, type Model, type ModelConfig, type ProtocolName } from "@agent/contracts";
import { anthropicProtocol } from "../anthropic/anthropic-protocol.ts";
import { chatProtocol } from "../chat/chat-protocol.ts";
import { geminiProtocol } from "../gemini/gemini-protocol.ts";
import { proxyFor } from "../http/proxy.ts";
import { localModel } from "../local/local-model.ts";
import { responsesProtocol } from "../responses/responses-protocol.ts";
import { httpModel } from "../wire/http-model.ts";
import type { Protocol } from "../wire/protocol.ts";
import type { Target } from "../wire/target.ts";
import { aliases, type Env, type Preset, presets } from "./presets.ts";
import { openModels, quirksFor } from "./quirks.ts";

/** A provider of the user's: a server that speaks one of the protocols. */
export type ServerOptions = Pick<ModelConfig, "protocol" | "structuredOutput" | "headers" | "apiKey"> & {
  baseUrl: string;
  /** The environment variable that holds its key. */
  keyVariable?: string;
};

export type Resolver = { env: Env; baseDir: string; servers?: Record<string, ServerOptions> };

/** `secrets` are the credentials that the model holds. */
export type Resolved = { model: Model; secrets: string[]; priceListId?: string };

export const providerNames = [...Object.keys(presets), "local"];

const protocols: Record<ProtocolName, Protocol> = {
  chat: chatProtocol,
  responses: responsesProtocol,
  anthropic: anthropicProtocol,
  gemini: geminiProtocol,
};

/** A model from its name or config. Throws for what could never work. */
export function resolveModel(choice: string | ModelConfig, { env, baseDir, servers = {} }: Resolver): Resolved {
  const config = configOf(choice, env);
  if (Object.hasOwn(servers, config.provider)) {
    const { baseUrl, keyVariable, headers, apiKey, ...quirks } = servers[config.provider] as ServerOptions;
    const preset = { baseUrl, headers, quirks, keyVariables: keyVariable ? [keyVariable] : undefined };
    return hosted({ ...config, apiKey: config.apiKey ?? apiKey }, preset, env);
  }
  if (config.provider === "local") {
    const isRelativeFile = /\.gguf$/i.test(config.id) && !config.id.startsWith("~");
    const model = localModel(isRelativeFile ? { ...config, id: resolve(baseDir, config.id) } : config, env);
    return { model, secrets: [] };
  }
  const provider = Object.hasOwn(aliases, config.provider) ? (aliases[config.provider] as string) : config.provider;
  if (Object.hasOwn(presets, provider)) return hosted({ ...config, provider }, presets[provider] as Preset, env);
  const known = [...providerNames, ...Object.keys(servers)].join(", ");
  throw refusal(config, `names no known provider. Use one of: ${known}, or add it to "providers".`);
}

export function configOf(choice: string | ModelConfig, env: Env): ModelConfig {
  if (typeof choice !== "string") return choice;
  const name = choice === "auto" ? automaticChoice(env) : choice;
  if (name === "local") return { provider: "local", id: "default" };
  const [, provider, id] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
  if (provider !== undefined && id !== undefined) return { provider, id };
  const message = `"${name}" does not name a model. Write provider/id, as in deepseek/deepseek-flash, or "local" or "auto".`;
  throw new BelayError("invalid_config", message);
}

function hosted(config: ModelConfig, preset: Preset, env: Env): Resolved {
  const { provider, id, stream = true, cache = true } = config;
  const baseUrl = baseUrlOf(config, preset, env);
  const { keyVariables = [] } = preset;
  const keyVariable = config.apiKey === undefined ? keyVariables.find((name) => env[name]?.trim()) : undefined;
  const apiKey = (config.apiKey ?? (keyVariable && env[keyVariable]))?.trim();
  if (keyVariables.length > 0 && !preset.keyIsOptional && !apiKey) {
    throw refusal(config, `needs a key. Set ${keyVariables[0]} in the environment or in .env.`, "missing_key");
  }

  const quirks = quirksFor(id, preset.quirks ?? {}, [...openModels, ...(preset.models ?? [])]);
  quirks.structuredOutput = config.structuredOutput ?? quirks.structuredOutput;
  const protocol = protocols[config.protocol ?? quirks.protocol ?? "chat"];
  const ours = preset.keyHeader && apiKey ? { [preset.keyHeader]: apiKey } : protocol.headers(apiKey);
  const theirs = Object.entries({ ...preset.headers, ...config.headers });
  if (theirs.some(([header]) => !/^[\w-]+$/.test(header)) || /[^ -~]/.test([apiKey, ...theirs.flat()].join(""))) {
    throw refusal(
      config,
      "has a key or header with a line break or a character that HTTP cannot carry. Copy it again.",
    );
  }

  const url = new URL(baseUrl);
  const proxy = proxyFor(url, env);
  const label = `${provider}/${id}`;
  const target: Target = { provider, id, label, keyVariable: keyVariable ?? keyVariables[0], stream, cache, quirks };
  const inFields = [...theirs, ...url.searchParams]
    .filter(([field]) => /auth|key|token|secret|cookie/i.test(field))
    .map(([, value]) => value.replace(/^(Bearer|Basic) /i, ""));
  return {
    model: httpModel(config, target, protocol, { baseUrl, proxy, headers: { ...ours, ...Object.fromEntries(theirs) } }),
    secrets: [apiKey ?? "", url.password, ...inFields, ...(proxy ? [proxy.password] : [])],
    priceListId: preset.priceListId,
  };
}

function baseUrlOf(config: ModelConfig, { baseUrl: usual, baseUrlAdvice }: Preset, env: Env): string {
  const baseUrl = config.baseUrl ?? (typeof usual === "function" ? usual(env) : usual);
  if (!baseUrl) throw refusal(config, `needs a server. Give its baseUrl, or ${baseUrlAdvice}.`);
  if (/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl)) return baseUrl;
  throw refusal(config, "has a baseUrl that is not a web address. Write it as in http://localhost:8000/v1.");
}

function refusal({ provider, id }: ModelConfig, problem: string, code = "invalid_config"): BelayError {
  return new BelayError(code, `Model "${provider}/${id}" ${problem}`);
}

/** `BELAY_MODEL`, else the first vendor whose key is set, else the local model. It probes no ports. */
function automaticChoice(env: Env): string {
  const named = env.BELAY_MODEL?.trim();
  if (named && named !== "auto") return named;
  for (const [provider, { keyVariables: [variable] = [], defaultId }] of Object.entries(presets)) {
    if (defaultId && variable && env[variable]?.trim()) return `${provider}/${defaultId}`;
  }
  return "local";
}
