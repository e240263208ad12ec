import { resolve } from "node:path";
import { BelayError, type Model, type ModelConfig } from "@agent/contracts";
import { chatModel } from "./chat/chat-model.ts";
import { localModel } from "./local/local-model.ts";
import { presets } from "./presets.ts";

type Env = Record<string, string | undefined>;

export const providerNames = [...Object.keys(presets), "local"];

/** A model from its name or config, and the credentials that it holds. Throws for what could never work. */
export function resolveModel(
  choice: string | ModelConfig,
  env: Env,
  baseDir: string,
): { model: Model; secrets: string[] } {
  const config = typeof choice === "string" ? parseName(choice === "auto" ? automaticChoice(env) : choice) : choice;
  if (config.provider === "local") {
    const isRelativeFile = /\.gguf$/i.test(config.id) && !config.id.startsWith("~");
    return {
      model: localModel(isRelativeFile ? { ...config, id: resolve(baseDir, config.id) } : config, env),
      secrets: [],
    };
  }

  const name = `${config.provider}/${config.id}`;
  const refuse = (problem: string, code = "invalid_config"): BelayError =>
    new BelayError(code, `Model "${name}" ${problem}`);
  const preset = Object.hasOwn(presets, config.provider) ? presets[config.provider] : undefined;
  if (!preset) throw refuse(`names no known provider. Use one of: ${providerNames.join(", ")}.`);

  const baseUrl = config.baseUrl ?? preset.baseUrl ?? env.BELAY_BASE_URL;
  if (!baseUrl)
    throw refuse("needs a server. Give its baseUrl, or set BELAY_BASE_URL, as in http://localhost:8000/v1.");
  if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl)) {
    throw refuse("has a baseUrl that is not a web address. Write it as in http://localhost:8000/v1.");
  }
  const apiKey = (config.apiKey ?? (preset.keyVariable && env[preset.keyVariable]))?.trim();
  if (preset.keyVariable && !apiKey) {
    throw refuse(`needs a key. Set ${preset.keyVariable} in the environment or in .env.`, "missing_key");
  }
  const headers = Object.entries(config.headers ?? {});
  if (headers.some(([header]) => !/^[\w-]+$/.test(header)) || /[^ -~]/.test([apiKey, ...headers.flat()].join(""))) {
    throw refuse("has a key or header with a line break or a character that HTTP cannot carry. Copy it again.");
  }

  const url = new URL(baseUrl);
  const secrets = [...headers, ...url.searchParams]
    .filter(([field]) => /auth|key|token|secret|cookie/i.test(field))
    .map(([, value]) => value.replace(/^(Bearer|Basic) /i, ""));
  return {
    model: chatModel({ ...config, baseUrl, apiKey }, preset),
    secrets: [apiKey ?? "", url.password, ...secrets],
  };
}

/** `BELAY_MODEL`, else the first vendor whose key is set, else the local model. It probes no ports. */
function automaticChoice(env: Env): string {
  const named = env.BELAY_MODEL?.trim();
  if (named && named !== "auto") return named;
  for (const [provider, { keyVariable, defaultId }] of Object.entries(presets)) {
    if (keyVariable && env[keyVariable]?.trim()) return `${provider}/${defaultId}`;
  }
  return "local";
}

function parseName(name: string): ModelConfig {
  if (name === "local") return { provider: "local", id: "default" };
  const [, provider, id] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
  if (provider !== undefined && id !== undefined) return { provider, id };
  const message = `"${name}" does not name a model. Write provider/id, as in deepseek/deepseek-flash, or "local" or "auto".`;
  throw new BelayError("invalid_config", message);
}
