import { type Delta, isRecord, type ModelReply, type ReplyPart, textPart } from "@agent/contracts";
import { nonEmpty, record, records } from "../loose-json.ts";
import { statedCharge } from "../pricing/stated-charge.ts";
import { type Chunk, ReplyBuilder } from "../wire/reply-builder.ts";
import { type Counts, count } from "../wire/usage.ts";
import { CallAssembler } from "./call-assembler.ts";

const reasoningFields = ["reasoning_content", "reasoning"] as const;

export class ChatReply extends ReplyBuilder {
  #finishReason: string | undefined;
  #text = "";
  #reasoning = "";
  /** The field in which the server sent the reasoning. The reasoning is sent back in the same field. */
  #field: string | undefined;
  /** OpenRouter's `reasoning_details`, which hold the signatures of the vendor behind it. */
  readonly #details: Chunk[] = [];
  readonly #calls = new CallAssembler(this.sent.tools);

  add(chunk: Chunk): void {
    const choice = Array.isArray(chunk.choices) ? record(chunk.choices[0]) : {};
    const usage = chunk.usage ?? choice.usage ?? (isRecord(chunk.x_groq) ? chunk.x_groq.usage : undefined);
    if (isRecord(usage)) this.noteUsage(readUsage(usage));
    const isError =
      chunk.object === "error" || (chunk.choices === undefined && chunk.code && (chunk.msg || chunk.message));
    const error = chunk.error || choice.error || (isError ? chunk : undefined);
    if (error) throw this.failure({ error });

    this.noteVersion(chunk.model);
    if (isRecord(choice.delta)) this.#addMessage(choice.delta, false);
    // Some servers send the whole message after its deltas. It only repeats them, so it is ignored.
    if (isRecord(choice.message) && !this.hasBegun) this.#addMessage(choice.message, true);
    // A finish reason that keeps the calls from running, such as `length`, is never replaced by a later one.
    const reason = nonEmpty(choice.finish_reason)?.replace(/^(null|none)$/i, "");
    if (reason && /^(stop|tool_calls|)$/.test(this.#finishReason ?? "")) this.#finishReason = reason;
    this.isComplete ||= this.#finishReason !== undefined;
  }

  /** Some servers send no finish reason, so the end of the body also counts as the end of the reply. */
  override endOfBody(): void {
    this.markEnded();
  }

  finish(): ModelReply {
    const finish = this.finishOf(this.#finishReason);
    const details = this.#details.length > 0 ? this.#details : undefined;
    const content: ReplyPart[] = [];
    if (this.#reasoning !== "" || details) {
      const vendor = this.vendorData({ field: this.#field, details });
      content.push({ type: "reasoning", text: this.#reasoning, vendor });
    }
    if (this.#text !== "") content.push(textPart(this.#text));
    for (const { id, extra, name, arguments: text } of this.#calls.calls()) {
      // `extra_content` is Gemini's thought signature, without which it refuses the next request.
      const data = { extra_content: extra, id: details && id };
      const vendor = (extra !== undefined || data.id !== undefined) && { vendor: this.vendorData(data) };
      content.push({ type: "call", name, arguments: text, ...vendor });
    }
    return this.replyWith(content, finish);
  }

  #addMessage(message: Chunk, whole: boolean): void {
    const field = reasoningFields.find((name) => nonEmpty(message[name]));
    if (field) {
      this.#field = field;
      this.#addContent("reasoning", message[field]);
    }
    if (message.reasoning_details) for (const detail of records(message.reasoning_details)) this.#addDetail(detail);
    this.#addContent("text", message.content);
    this.#addContent("text", message.refusal);
    // `function_call` is the protocol's older form.
    const calls =
      message.function_call && records(message.tool_calls).length === 0 ? message.function_call : message.tool_calls;
    if (calls) for (const call of Array.isArray(calls) ? calls : [calls]) this.track(this.#calls.add(call, whole));
  }

  #addContent(type: Delta["type"], content: unknown): void {
    if (!Array.isArray(content)) {
      if (type === "text") this.#text += this.stream(type, content);
      else this.#reasoning += this.stream(type, content);
      return;
    }
    for (const part of records(content)) {
      if (part.type === "thinking") this.#field ??= "content";
      if (part.type === "thinking") this.#addContent("reasoning", part.thinking);
      else this.#addContent(type, part.text);
    }
  }

  /**
   * Adds one of OpenRouter's reasoning details. Text and summaries come in pieces, with the signature last, and are
   * joined. An encrypted block comes whole.
   */
  #addDetail(detail: Chunk): void {
    const last = this.#details.at(-1);
    const field = detail.type === "reasoning.summary" ? "summary" : "text";
    const continues = last && last.type === detail.type && last.index === detail.index && !nonEmpty(last.signature);
    if (!continues || detail.type === "reasoning.encrypted") {
      this.#details.push({ ...detail });
      return;
    }
    for (const [name, value] of Object.entries(detail)) {
      if (name === field) last[field] = (nonEmpty(last[field]) ?? "") + (nonEmpty(value) ?? "");
      else if (value) last[name] = value;
    }
  }
}

function readUsage(usage: Chunk): Counts {
  const input = record(usage.prompt_tokens_details);
  const inputTokens = count(usage.prompt_tokens);
  return {
    inputTokens,
    // xAI and Gemini leave reasoning out of the completion count, but not out of the total.
    outputTokens: Math.max(count(usage.completion_tokens), count(usage.total_tokens) - inputTokens),
    cachedInputTokens: input.cached_tokens || usage.prompt_cache_hit_tokens || usage.cached_tokens,
    cacheWriteTokens: input.cache_write_tokens ?? input.cache_creation_input_tokens,
    reasoningTokens: record(usage.completion_tokens_details).reasoning_tokens,
    costUsd: statedCharge(usage),
  };
}
