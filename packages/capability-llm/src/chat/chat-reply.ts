import { BelayError, type Delta, isRecord, type ModelReply, type ReplyPart, type TokenUsage } from "@agent/contracts";
import { classifyFailure, type Origin } from "../http/classify-failure.ts";
import { CallAssembler } from "./call-assembler.ts";

const reasoningFields = ["reasoning_content", "reasoning"] as const;

/** Builds a reply from Chat Completions chunks, or from one whole response. Every field is optional. */
export class ChatReply {
  usage: TokenUsage | undefined;
  finishReason: string | undefined;
  #text = "";
  #reasoning = "";
  #reasoningField: string | undefined;
  #modelVersion: string | undefined;
  readonly #calls = new CallAssembler();
  readonly #origin: Origin & { provider: string; id: string };
  readonly #onDelta: (delta: Delta) => void;

  constructor(origin: Origin & { provider: string; id: string }, onDelta: (delta: Delta) => void) {
    this.#origin = origin;
    this.#onDelta = onDelta;
  }

  /** Throws if the chunk reports an error. */
  add(chunk: unknown): void {
    if (Array.isArray(chunk)) for (const item of chunk) this.add(item);
    if (!isRecord(chunk)) return;
    const choice = Array.isArray(chunk.choices) && isRecord(chunk.choices[0]) ? chunk.choices[0] : {};
    const usage = chunk.usage ?? choice.usage ?? (isRecord(chunk.x_groq) ? chunk.x_groq.usage : undefined);
    if (isRecord(usage)) this.usage = readUsage(usage);
    const error = chunk.error || choice.error || (chunk.object === "error" ? chunk : undefined);
    if (error) throw this.failure(JSON.stringify({ error }));

    if (typeof chunk.model === "string" && chunk.model !== "") this.#modelVersion = chunk.model;
    if (isRecord(choice.delta)) this.#addMessage(choice.delta, false);
    else if (isRecord(choice.message)) this.#addMessage(choice.message, true);
    if (typeof choice.finish_reason === "string" && choice.finish_reason !== "")
      this.finishReason = choice.finish_reason;
  }

  /** An error that arrived under status 200. */
  failure(body: string): BelayError {
    return classifyFailure({ status: 200, headers: {}, body }, this.#origin);
  }

  /** Call only once the reply is known to be whole. Throws if its finish reason is an error. */
  finish(): ModelReply {
    const { label, provider, id: model } = this.#origin;
    const reason = this.finishReason?.toLowerCase() ?? "stop";
    if (/content_filter|sensitive|safety/.test(reason)) {
      throw new BelayError("content_filtered", `The vendor's filter stopped model "${label}". Reword the input.`);
    }
    if (/error|abort|malformed|insufficient|exceeded/.test(reason)) {
      throw this.failure(JSON.stringify({ code: reason, message: `the reply ended with "${reason}"` }));
    }

    const content: ReplyPart[] = [];
    if (this.#reasoning !== "") {
      const field = this.#reasoningField;
      content.push({
        type: "reasoning",
        text: this.#reasoning,
        ...(field && { vendor: { provider, model, data: { field } } }),
      });
    }
    if (this.#text !== "") content.push({ type: "text", text: this.#text });
    for (const { extra, ...call } of this.#calls.calls()) {
      // Gemini's thought signature, without which it refuses the next request.
      const vendor = extra === undefined ? {} : { vendor: { provider, model, data: { extra_content: extra } } };
      content.push({ type: "call", ...call, ...vendor });
    }
    const finish = /length|max_tokens/.test(reason) ? "length" : "stop";
    return { content, finish, usage: this.usage, modelVersion: this.#modelVersion };
  }

  #addMessage(message: Record<string, unknown>, whole: boolean): void {
    for (const field of reasoningFields) {
      if (typeof message[field] !== "string" || message[field] === "") continue;
      this.#reasoningField = field;
      this.#addContent("reasoning", message[field]);
      break;
    }
    this.#addContent("text", message.content);
    this.#addContent("text", message.refusal);
    if (Array.isArray(message.tool_calls)) for (const call of message.tool_calls) this.#calls.add(call, whole);
  }

  #addContent(type: Delta["type"], content: unknown): void {
    if (typeof content === "string" && content !== "") {
      if (type === "text") this.#text += content;
      else this.#reasoning += content;
      this.#onDelta({ type, text: content });
    } else if (Array.isArray(content)) {
      for (const part of content.filter(isRecord)) {
        if (part.type === "thinking") this.#addContent("reasoning", part.thinking);
        else this.#addContent(type, part.text);
      }
    }
  }
}

function readUsage(usage: Record<string, unknown>): TokenUsage {
  const count = (value: unknown): number => (typeof value === "number" && value > 0 ? value : 0);
  const details = isRecord(usage.prompt_tokens_details) ? usage.prompt_tokens_details : {};
  const inputTokens = count(usage.prompt_tokens);
  // xAI and Gemini leave reasoning out of the completion count, but not out of the total.
  const outputTokens = Math.max(count(usage.completion_tokens), count(usage.total_tokens) - inputTokens);
  const cachedInputTokens = count(details.cached_tokens ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens);
  return { inputTokens, outputTokens, ...(cachedInputTokens > 0 && { cachedInputTokens }) };
}
