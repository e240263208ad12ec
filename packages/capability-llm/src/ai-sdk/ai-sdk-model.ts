import { BelayError, isBelayError, longestTimerMs, type Model, messageOf } from "@agent/contracts";
import { check } from "@agent/contracts/options";
import { classifyFailure } from "../http/classify-failure.ts";
import { defaultIdleTimeoutMs, idleTimeoutError } from "../http/post.ts";
import { waitInWords } from "../http/stated-wait.ts";
import { nonEmpty, record } from "../loose-json.ts";
import { modelWarnings } from "../model-warnings.ts";
import { aiSdkOptions, type ModelConfig } from "../providers/model-config.ts";
import { anyProvider, quirksFor } from "../providers/quirks.ts";
import { untilAborted } from "../until-aborted.ts";
import { attempt } from "../wire/attempt.ts";
import type { Target } from "../wire/target.ts";
import { AiSdkReply } from "./ai-sdk-reply.ts";
import { callOptions } from "./ai-sdk-request.ts";
import { passOnWarnings, warnOfLooseParams } from "./ai-sdk-warnings.ts";

/**
 * A language model of the AI SDK, versions 5 to 7. It is described by its shape, because the SDK is not a dependency.
 */
export type AiSdkModel = {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  /** Starts one streamed reply. */
  doStream(options: never): PromiseLike<{ stream: unknown }>;
};

export type AiSdkOptions = Pick<ModelConfig, "contextWindow" | "price" | "timeoutMs" | "idleTimeoutMs" | "cache">;

export function isAiSdkModel(value: unknown): value is AiSdkModel {
  return typeof Object(value).doStream === "function" && "specificationVersion" in Object(value);
}

/**
 * Makes a `Model` of an AI SDK language model. An agent takes such a model as it is, so this is needed only to give
 * options, such as a price or a timeout.
 *
 * @example
 * ```ts
 * import { agent, fromAiSdk } from "belay-agent";
 *
 * // In your program: import { bedrock } from "@ai-sdk/amazon-bedrock";
 * declare const bedrock: (id: string) => Parameters<typeof fromAiSdk>[0];
 *
 * const model = fromAiSdk(bedrock("amazon.nova-pro-v1:0"), { contextWindow: 300_000, timeoutMs: 120_000 });
 * export const support = agent({ name: "support", model });
 * ```
 */
export function fromAiSdk(inner: AiSdkModel, options: AiSdkOptions = {}): Model {
  if (!isAiSdkModel(inner) || !/^v[2-4]$/.test(inner.specificationVersion)) {
    const message = "This is not a language model of the AI SDK 5, 6 or 7. Pass one such as bedrock(id).";
    throw new BelayError("invalid_config", message);
  }
  const { provider, modelId: id, specificationVersion: version } = inner;
  const { contextWindow, price, timeoutMs, cache = true, ...given } = check(aiSdkOptions, options, "fromAiSdk");
  const idleTimeoutMs = Math.min(given.idleTimeoutMs ?? defaultIdleTimeoutMs, longestTimerMs);
  const label = `${provider}/${id}`;
  const quirks = quirksFor(label, {}, anyProvider);
  const target: Target = { provider, id, label, stream: true, cache, quirks, warn: modelWarnings(label) };

  const generate: Model["generate"] = (request, generateOptions) => {
    warnOfLooseParams(request.settings, target.warn);
    const reply = new AiSdkReply(target, generateOptions.onDelta, request);
    return attempt(reply, request, generateOptions, async () => {
      const stop = new AbortController();
      const abortSignal = AbortSignal.any([generateOptions.signal, stop.signal]);
      const idle = setTimeout(() => stop.abort(idleTimeoutError(target.label, idleTimeoutMs)), idleTimeoutMs);
      const read = async (): Promise<void> => {
        const { stream } = await inner.doStream({ ...callOptions(request, target, version), abortSignal } as never);
        for await (const part of stream as AsyncIterable<Record<string, unknown>>) {
          abortSignal.throwIfAborted();
          idle.refresh();
          if (part.type === "error") throw part.error instanceof Error ? part.error : reply.failure(part.error);
          if (part.type === "stream-start") passOnWarnings(part.warnings, target.warn);
          reply.add(part);
        }
      };
      try {
        await untilAborted(read(), abortSignal);
        if (!reply.isComplete) throw reply.cutOff();
      } catch (error) {
        abortSignal.throwIfAborted();
        throw classified(error, reply);
      } finally {
        clearTimeout(idle);
        stop.abort();
      }
    });
  };

  // The price list accepts the SDK's provider names as they are.
  const model = { provider, id, priceListId: provider, contextWindow, price, timeoutMs, generate };
  return model;
}

/** Turns an error of the SDK into a `BelayError`. An error that is not recognised is returned unchanged. */
function classified(error: unknown, reply: AiSdkReply): unknown {
  if (isBelayError(error)) return error;
  const { name, statusCode, responseHeaders, responseBody, isRetryable, cause } = record(error);
  const body = nonEmpty(responseBody) ?? messageOf(error);
  if (typeof statusCode === "number" && statusCode >= 300) {
    const headers = record(responseHeaders) as Record<string, string>;
    return classifyFailure({ status: statusCode, headers, body }, reply.target);
  }
  if (waitInWords(body) !== undefined) return reply.failure(body);
  if (/JSONParse|TypeValidation|InvalidResponseData|EmptyResponseBody/.test(String(name))) return reply.cutOff();
  const isNetwork =
    isRetryable === true || statusCode === 200 || /^(UND_ERR|ECONN|ETIMEDOUT)/.test(String(record(cause).code));
  if (!isNetwork) return error;
  const message = `The connection to model "${reply.target.label}" failed (${messageOf(error)}). Check your network.`;
  return new BelayError("connection_failed", message, { class: "transient", cause: error });
}
