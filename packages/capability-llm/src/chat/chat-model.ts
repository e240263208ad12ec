import { BelayError, isBelayError, longestTimerMs, type Model, type ModelConfig } from "@agent/contracts";
import { classifyFailure } from "../http/classify-failure.ts";
import { type Endpoint, post } from "../http/post.ts";
import type { Preset } from "../presets.ts";
import { ChatBodyReader } from "./chat-body-reader.ts";
import { ChatReply } from "./chat-reply.ts";
import { chatBodyWriter } from "./chat-request.ts";

/** A model behind the Chat Completions protocol. */
export function chatModel(config: ModelConfig & { baseUrl: string }, preset: Preset): Model {
  const { provider, id, contextWindow, price, timeoutMs } = config;
  const origin = { provider, id, label: `${provider}/${id}`, keyVariable: preset.keyVariable };
  const url = new URL(config.baseUrl);
  url.pathname = `${url.pathname.replace(/(\/chat\/completions)?\/*$/, "")}/chat/completions`;
  const endpoint: Endpoint = {
    label: origin.label,
    url,
    headers: { ...(config.apiKey && { authorization: `Bearer ${config.apiKey}` }), ...config.headers },
    idleTimeoutMs: Math.min(config.idleTimeoutMs ?? 120_000, longestTimerMs),
  };
  const writeBody = chatBodyWriter({
    provider,
    id,
    stream: config.stream ?? true,
    outputCapField: preset.outputCapField ?? "max_tokens",
    asksForUsage: preset.asksForUsage ?? true,
  });

  return {
    provider,
    id,
    contextWindow,
    price,
    timeoutMs,
    async generate(request, { signal, onDelta }) {
      const reply = new ChatReply(origin, onDelta);
      const reader = new ChatBodyReader(reply, origin.label);
      try {
        const failure = await post(endpoint, writeBody(request), signal, (text) => reader.push(text));
        if (failure) throw classifyFailure(failure, origin);
        return reader.end();
      } catch (error) {
        if (!isBelayError(error)) throw error;
        // After a finish reason the reply is whole, and a dropped connection loses only the usage.
        const dropped = error.code === "connection_failed" || error.code === "idle_timeout";
        if (dropped && reply.finishReason !== undefined) return reply.finish();
        throw new BelayError(error.code, error.message, { ...error, usage: reply.usage, cause: error.cause });
      }
    },
  };
}
