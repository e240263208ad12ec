import { type Message, type ModelReply, type ReplyPart, textPart } from "@agent/contracts";
import { nonEmpty, record, records } from "../loose-json.ts";
import { statedCharge } from "../pricing/stated-charge.ts";
import { argumentsObject, argumentsText } from "../wire/call-arguments.ts";
import type { FittedRequest } from "../wire/fit-request.ts";
import { type Chunk, ReplyBuilder } from "../wire/reply-builder.ts";
import { count } from "../wire/usage.ts";
import { bindingOf } from "./anthropic-blocks.ts";

/** One content block while it is being built. `text` collects its text, its thinking or its tool input. */
type Draft = { block: Chunk; text: string };

export class AnthropicReply extends ReplyBuilder {
  readonly #drafts: Draft[] = [];
  readonly #byIndex = new Map<unknown, Draft>();
  #stop: Chunk = {};
  /** The latest value of each token count. Anthropic sends running totals, so they are replaced, not added. */
  #counts: Chunk = {};

  add(event: Chunk): void {
    if (event.error) throw this.failure(event);
    switch (event.type) {
      case "message_start":
      case "message": {
        const message = record(event.message ?? event);
        this.noteVersion(message.model);
        this.#count(message.usage);
        this.#stop = message;
        for (const [index, block] of records(message.content).entries()) this.#open(index, block);
        if (event.type === "message") this.markEnded();
        break;
      }
      case "content_block_start":
        this.#open(event.index, record(event.content_block));
        break;
      case "content_block_delta":
        this.#extend(event.index, record(event.delta));
        break;
      case "message_delta":
        if (nonEmpty(record(event.delta).stop_reason)) this.#stop = record(event.delta);
        this.#count(event.usage);
        break;
      case "message_stop":
        this.markEnded();
    }
  }

  /**
   * Anthropic pauses a turn when its server-side tools take long. The reply so far must be sent back for the turn to go
   * on.
   */
  override nextRequest(request: FittedRequest): FittedRequest | undefined {
    if (this.#stop.stop_reason !== "pause_turn" || this.#drafts.some(({ block }) => block.type === "tool_use"))
      return undefined;
    this.reopen();
    this.#counts = {};
    this.#stop = {};
    this.#byIndex.clear();
    const soFar: Message = { role: "assistant", content: this.#content().filter((part) => part.type !== "call") };
    return { ...request, messages: [...request.messages, soFar] };
  }

  finish(): ModelReply {
    const finish = this.finishOf(nonEmpty(this.#stop.stop_reason), record(this.#stop.stop_details).explanation);
    return this.replyWith(this.#content(), finish);
  }

  #open(index: unknown, block: Chunk): void {
    const draft = { block, text: this.stream("text", block.text) + this.stream("reasoning", block.thinking) };
    this.#drafts.push(draft);
    this.#byIndex.set(index, draft);
  }

  #extend(index: unknown, delta: Chunk): void {
    if (!this.#byIndex.has(index) && delta.type === "text_delta") this.#open(index, { type: "text" });
    const draft = this.#byIndex.get(index);
    if (!draft) throw this.cutOff();
    draft.text +=
      this.stream("text", delta.text) + this.stream("reasoning", delta.thinking) + this.track(delta.partial_json);
    if (nonEmpty(delta.signature)) draft.block.signature = (nonEmpty(draft.block.signature) ?? "") + delta.signature;
  }

  #count(usage: unknown): void {
    if (!usage) return;
    for (const [name, value] of Object.entries(record(usage))) this.#counts[name] = value ?? this.#counts[name];
    const { cache_read_input_tokens: read, cache_creation_input_tokens: written, ...counts } = this.#counts;
    this.noteUsage({
      // Unlike other vendors, Anthropic leaves cached tokens out of its input count.
      inputTokens: count(counts.input_tokens) + count(read) + count(written),
      outputTokens: counts.output_tokens,
      cachedInputTokens: read,
      cacheWriteTokens: written,
      reasoningTokens: record(counts.output_tokens_details).thinking_tokens,
      costUsd: statedCharge(counts),
    });
  }

  #content(): ReplyPart[] {
    return this.#drafts.flatMap(({ block, text }): ReplyPart[] => {
      if (block.type === "text") return text === "" ? [] : [textPart(text)];
      if (block.type === "tool_use") {
        return [{ type: "call", name: nonEmpty(block.name) ?? "", arguments: text || argumentsText(block.input) }];
      }
      if (block.type === "thinking" || block.type === "redacted_thinking") {
        const { thinking: _, ...opaque } = block;
        const vendor = this.vendorData({ block: opaque, binding: bindingOf(this.sent.prefix ?? "", text) });
        return [{ type: "reasoning", text, ...(nonEmpty(block.signature ?? block.data) && { vendor }) }];
      }
      // Any other block is Anthropic's own work, such as a web search. It is kept as vendor data, to be sent back
      // unchanged.
      const whole = text === "" ? block : { ...block, input: argumentsObject(text) };
      return [{ type: "reasoning", text: "", vendor: this.vendorData({ block: whole }) }];
    });
  }
}
