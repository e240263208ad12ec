import { BelayError } from "@agent/contracts";
import type { Env } from "../env.ts";
import { proxyFor } from "../http/proxy.ts";
import type { Connection } from "../wire/http-model.ts";
import type { Target } from "../wire/target.ts";
import { credentialsIn } from "./credentials.ts";
import type { ModelConfig } from "./model-config.ts";
import type { Preset } from "./presets.ts";
import { protocols } from "./protocols.ts";
import { openModels, quirksFor } from "./quirks.ts";

/** `secrets` are the credentials in the connection, and `priceListId` is the provider's name in the price list. */
export type Access = { connection: Connection; secrets: string[]; priceListId?: string };

/**
 * Works out how to reach a model's server, from its config, its preset and the environment. Throws for a missing key,
 * or for an address or header that could never work.
 */
export function accessTo(config: ModelConfig, preset: Preset, env: Env): Access {
  const { provider, id, stream = true, cache = true } = config;
  const baseUrl = baseUrlOf(config, preset, env);
  const { keyVariables = [], priceListId } = preset;
  const keyVariable = config.apiKey === undefined ? keyVariables.find((name) => env[name]?.trim()) : undefined;
  const apiKey = (config.apiKey ?? (keyVariable && env[keyVariable]))?.trim();
  if (keyVariables.length > 0 && !preset.keyIsOptional && !apiKey) {
    throw configError(config, `needs a key. Set ${keyVariables[0]} in the environment or in .env.`, "missing_key");
  }

  const quirks = quirksFor(id, preset.quirks ?? {}, [...openModels, ...(preset.models ?? [])]);
  quirks.structuredOutput = config.structuredOutput ?? quirks.structuredOutput;
  const protocol = protocols[config.protocol ?? quirks.protocol ?? "chat"];
  const ours = preset.keyHeader && apiKey ? { [preset.keyHeader]: apiKey } : protocol.headers(apiKey);
  const theirs = Object.entries({ ...preset.headers, ...config.headers });
  if (theirs.some(([header]) => !/^[\w-]+$/.test(header)) || /[^ -~]/.test([apiKey, ...theirs.flat()].join(""))) {
    throw configError(
      config,
      "has a key or header with a line break or a character that HTTP cannot carry. Copy it again.",
    );
  }

  const proxy = proxyFor(new URL(baseUrl), env);
  const label = `${provider}/${id}`;
  const target: Target = { provider, id, label, keyVariable: keyVariable ?? keyVariables[0], stream, cache, quirks };
  const headers = Object.fromEntries(theirs);
  const secrets = credentialsIn({ apiKey, headers, baseUrl });
  if (proxy) secrets.push(...credentialsIn({ baseUrl: proxy.href }));
  return { connection: { target, protocol, baseUrl, proxy, headers: { ...ours, ...headers } }, secrets, priceListId };
}

function baseUrlOf(config: ModelConfig, { baseUrl: usual, baseUrlAdvice }: Preset, env: Env): string {
  const baseUrl = config.baseUrl ?? (typeof usual === "function" ? usual(env) : usual);
  if (!baseUrl) throw configError(config, `needs a server. Give its baseUrl, or ${baseUrlAdvice}.`);
  if (/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl)) return baseUrl;
  throw configError(config, "has a baseUrl that is not a web address. Write it as in http://localhost:8000/v1.");
}

export function configError({ provider, id }: ModelConfig, problem: string, code = "invalid_config"): BelayError {
  return new BelayError(code, `Model "${provider}/${id}" ${problem}`);
}
