// Ollama never refuses a request that is too large: it drops the oldest messages. Its window depends on the server's
// memory and settings, and its OpenAI-compatible API can neither tell nor raise it. So Belay asks its native API.
import {
  BelayError,
  isBelayError,
  type Message,
  type Model,
  type ModelRequest,
  type TokenUsage,
} from "@agent/contracts";
import { exchangeJson } from "../http/exchange-json.ts";
import { defaultIdleTimeoutMs } from "../http/post.ts";
import { records } from "../loose-json.ts";
import { estimateInput } from "../wire/attempt.ts";
import { splitOffMedia } from "../wire/conversation.ts";
import { type Connection, endpointAt } from "../wire/http-model.ts";
import { count } from "../wire/usage.ts";
import type { ModelConfig } from "./model-config.ts";

/** Ollama's default on a machine with little video memory. It is assumed where the server does not tell. */
const smallestDefault = 4_096;

/**
 * Makes an Ollama model behave as other vendors' do: it refuses a request that does not fit its window. Each of its
 * replies also states the window, so that the history is compacted in time.
 */
export function withOllamaWindow(model: Model, connection: Connection, config: ModelConfig): Model {
  const { target } = connection;
  const root = new URL(connection.baseUrl);
  // Models in Ollama's cloud are not in its list of running models, and do not have its small default.
  if (config.contextWindow !== undefined || root.hostname === "ollama.com" || /[:-]cloud$/.test(model.id)) return model;
  root.pathname = root.pathname.replace(/\/v1(\/chat\/completions)?\/*$/, "");
  const ask = (path: string, body: object | undefined, signal: AbortSignal): Promise<Record<string, unknown>> => {
    const idleTimeoutMs = config.idleTimeoutMs ?? defaultIdleTimeoutMs;
    return exchangeJson(endpointAt({ ...connection, baseUrl: root.href }, path, idleTimeoutMs), body, target, signal);
  };
  let window = smallestDefault;
  let isAssumed = true;

  /** Updates `window` if the model is running. Resolves with false if the server lists its models without it. */
  async function readWindow(signal: AbortSignal): Promise<boolean> {
    const { models } = await ask("/api/ps", undefined, signal).catch(unlessTransient);
    const own = records(models).find(({ name, model: id }) => shortName(name ?? id) === shortName(model.id));
    isAssumed &&= !count(own?.context_length);
    window = count(own?.context_length) || window;
    return own !== undefined || models === undefined;
  }

  function overflow(usage?: TokenUsage): BelayError {
    const message = isAssumed
      ? `The request does not fit the window of ${window} tokens that is assumed for model "${target.label}", since its server does not state one. Shorten the input, or give the model its contextWindow.`
      : `The request does not fit the window of ${window} tokens that Ollama gives model "${target.label}". Shorten the input, or start Ollama with a higher OLLAMA_CONTEXT_LENGTH.`;
    return new BelayError("context_overflow", message, { class: "correctable", usage, contextWindow: window });
  }

  const generate: Model["generate"] = async (request, options) => {
    const { signal } = options;
    const tokens = estimateInput(withoutMedia(request));
    if (tokens > window && !(await readWindow(signal))) {
      // A model has no window until it is loaded. A request with no prompt loads it.
      await ask("/api/generate", { model: model.id, stream: false }, signal).catch(unlessTransient);
      await readWindow(signal);
    }
    if (tokens > window) throw overflow();

    const reply = await model.generate(request, options);
    // The reply has come, so it is not given up if only this question fails.
    await readWindow(signal).catch(() => {});
    // The window may be smaller than was assumed. And a prompt that fills it exactly has been cut to fit.
    if (tokens > window || reply.usage?.inputTokens === window) throw overflow(reply.usage);
    return { ...reply, contextWindow: window };
  };
  return { ...model, generate };
}

/** The size of an image or a file differs too much between models to refuse a request for it. */
function withoutMedia(request: ModelRequest): ModelRequest {
  const messages = splitOffMedia(request.messages).map(
    (message): Message =>
      message.role === "user"
        ? { role: "user", content: message.content.filter(({ type }) => type === "text") }
        : message,
  );
  return { ...request, messages };
}

/** A proxy may pass on only `/v1`, so a refusal counts as an empty answer. An outage is thrown, to be retried. */
function unlessTransient(error: unknown): Record<string, unknown> {
  if (isBelayError(error) && error.class !== "transient") return {};
  throw error;
}

/** A model's name without the parts that Ollama fills in by default. */
function shortName(name: unknown): string {
  return String(name)
    .toLowerCase()
    .replace(/^(registry\.ollama\.ai\/)?library\/|:latest$/g, "");
}
