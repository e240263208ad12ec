import { BelayError, basicLogin } from "@agent/contracts";
import type { Env } from "../env.ts";
import { proxyFor } from "../http/proxy.ts";
import { modelWarnings } from "../model-warnings.ts";
import type { Connection } from "../wire/http-model.ts";
import type { Target } from "../wire/target.ts";
import { type Address, addressIn } from "./address.ts";
import { credentialsIn } from "./credentials.ts";
import type { ModelConfig } from "./model-config.ts";
import type { Preset } from "./presets.ts";
import { protocols } from "./protocols.ts";
import { anyProvider, quirksFor } from "./quirks.ts";

/** What the layers above need to know of a model's server. */
export type ServerFacts = Pick<Preset, "priceListId" | "statesCost"> & {
  /** The credentials in the connection, which must be redacted. */
  secrets: string[];
  /** The address that the config or the environment gave, if one did. */
  baseUrl?: string;
};

export type Access = ServerFacts & { connection: Connection };

/**
 * Works out how to reach a model's server, from its config, its preset and the environment. Throws for a missing key,
 * or for an address or header that could never work.
 */
export function accessTo(config: ModelConfig, preset: Preset, env: Env, keyName?: string): Access {
  const { provider, id, stream = true, cache = true } = config;
  const { keyVariables = [], priceListId, statesCost } = preset;
  const keyVariable = config.apiKey === undefined ? keyVariables.find((name) => env[name]?.trim()) : undefined;
  const apiKey = (config.apiKey ?? (keyVariable && env[keyVariable]))?.trim();
  const { baseUrl, variable: addressVariable } = addressOf(config, preset, keyVariable, env);
  if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl)) {
    const problem = `has a ${addressVariable ? `value in ${addressVariable}` : "baseUrl"} that is not a web address. Write it as in http://localhost:8000/v1.`;
    throw configError(config, problem);
  }
  if (keyVariables.length > 0 && !preset.keyIsOptional && !apiKey) {
    throw configError(config, `needs a key. Set ${keyVariables[0]} in the environment or in .env.`, "missing_key");
  }

  const quirks = quirksFor(preset.modelOf?.(id) ?? id, preset.quirks ?? {}, [...anyProvider, ...(preset.models ?? [])]);
  quirks.structuredOutput = config.structuredOutput ?? quirks.structuredOutput;
  const protocol = protocols[config.protocol ?? quirks.protocol ?? "chat"];
  quirks.refusedKeys ??= protocol.refusedKeys;
  const ours = preset.keyHeader && apiKey ? { [preset.keyHeader]: apiKey } : protocol.headers(apiKey);
  const theirs = Object.entries({ ...preset.headers, ...config.headers });
  if (theirs.some(([header]) => !/^[\w-]+$/.test(header)) || /[^ -~]/.test([apiKey, ...theirs.flat()].join(""))) {
    throw configError(
      config,
      "has a key or header with a line break or a character that HTTP cannot carry. Copy it again.",
    );
  }

  const proxy = proxyFor(new URL(baseUrl), env);
  const isElsewhere = baseUrl !== preset.baseUrl;
  const label = `${provider}/${id}`;
  const target: Target = {
    provider,
    id,
    label,
    keyVariable: keyName ?? keyVariable ?? keyVariables[0],
    addressVariable,
    mayLackResponses: isElsewhere && protocol === protocols.responses,
    stream,
    cache,
    quirks,
    warn: modelWarnings(label),
  };
  const headers = Object.fromEntries(theirs);
  const secrets = credentialsIn({ apiKey, headers, baseUrl });
  if (proxy) secrets.push(...credentialsIn({ baseUrl: proxy.href }));
  const connection = { target, protocol, baseUrl, proxy, headers: { ...ours, ...headers } };
  if (basicLogin(new URL(baseUrl)) && Object.keys(connection.headers).some((name) => /^authorization$/i.test(name))) {
    target.warn("does not send the login in its address, because its key takes the Authorization header. Remove one.");
  }
  return { connection, secrets, priceListId, statesCost, baseUrl: addressVariable ? baseUrl : config.baseUrl };
}

/** The model's own `baseUrl`, or else the address in the environment, or else the preset's. */
function addressOf(config: ModelConfig, preset: Preset, keyVariable: string | undefined, env: Env): Address {
  if (config.baseUrl !== undefined) return { baseUrl: config.baseUrl };
  const { addressVariables: variables = {}, divertingVariables = [], baseUrl, baseUrlAdvice } = preset;
  const diverting = divertingVariables.find((name) => /^(true|1)$/i.test(env[name]?.trim() ?? ""));
  if (diverting) {
    const problem = `cannot reach the service that ${diverting} asks for. Use the AI SDK's model for that service, or give this one a baseUrl, or unset the variable.`;
    throw configError(config, problem);
  }
  const address = addressIn(env, typeof variables === "function" ? variables(keyVariable) : variables);
  if (address) return address;
  if (baseUrl === undefined) throw configError(config, `needs a server. Give its baseUrl, or ${baseUrlAdvice}.`);
  return { baseUrl };
}

export function configError({ provider, id }: ModelConfig, problem: string, code = "invalid_config"): BelayError {
  return new BelayError(code, `Model "${provider}/${id}" ${problem}`);
}
