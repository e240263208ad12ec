import { type Delta, type Message, type ModelReply, type ReplyPart, textPart } from "@agent/contracts";
import { record, records, word } from "../loose-json.ts";
import { replyCut } from "../wire/attempt.ts";
import { argumentsObject, argumentsText } from "../wire/call-arguments.ts";
import type { FittedRequest } from "../wire/fit-request.ts";
import { type Chunk, ReplyBuilder } from "../wire/reply-builder.ts";
import type { Target } from "../wire/target.ts";
import { count } from "../wire/usage.ts";
import { bindingOf } from "./anthropic-blocks.ts";

/** `text` is its text, its thinking or its input, whichever it has. */
type Slot = { block: Chunk; text: string };

export class AnthropicReply extends ReplyBuilder {
  readonly #prefix: string;
  readonly #slots: Slot[] = [];
  readonly #byIndex = new Map<unknown, Slot>();
  #stop: Chunk = {};
  /** The latest of each count: they are running totals. */
  #counts: Chunk = {};

  constructor(target: Target, onDelta: (delta: Delta) => void, prefix: string) {
    super(target, onDelta);
    this.#prefix = prefix;
  }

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
        if (event.type === "message") this.#end();
        break;
      }
      case "content_block_start":
        this.#open(event.index, record(event.content_block));
        break;
      case "content_block_delta":
        this.#extend(event.index, record(event.delta));
        break;
      case "message_delta":
        if (word(record(event.delta).stop_reason)) this.#stop = record(event.delta);
        this.#count(event.usage);
        break;
      case "message_stop":
        this.#end();
    }
  }

  /** The vendor's own tools can make a turn so long that it hands back what it has, to be sent again. */
  override rest(request: FittedRequest): FittedRequest | undefined {
    if (this.#stop.stop_reason !== "pause_turn" || this.#slots.some(({ block }) => block.type === "tool_use"))
      return undefined;
    this.reopen();
    this.#counts = {};
    this.#stop = {};
    this.#byIndex.clear();
    const soFar: Message = { role: "assistant", content: this.#content().filter((part) => part.type !== "call") };
    return { ...request, messages: [...request.messages, soFar] };
  }

  finish(): ModelReply {
    const finish = this.finishOf(word(this.#stop.stop_reason), record(this.#stop.stop_details).explanation);
    return { content: this.#content(), finish, usage: this.usage, modelVersion: this.modelVersion };
  }

  #end(): void {
    this.isWhole = true;
    this.isOver = true;
  }

  #open(index: unknown, block: Chunk): void {
    const slot = { block, text: this.say("text", block.text) + this.say("reasoning", block.thinking) };
    this.#slots.push(slot);
    this.#byIndex.set(index, slot);
  }

  #extend(index: unknown, delta: Chunk): void {
    if (!this.#byIndex.has(index) && delta.type === "text_delta") this.#open(index, { type: "text" });
    const slot = this.#byIndex.get(index);
    if (!slot) throw replyCut(this.target.label);
    slot.text += this.say("text", delta.text) + this.say("reasoning", delta.thinking) + this.take(delta.partial_json);
    if (word(delta.signature)) slot.block.signature = (word(slot.block.signature) ?? "") + delta.signature;
  }

  #count(usage: unknown): void {
    if (!usage) return;
    for (const [name, value] of Object.entries(record(usage))) this.#counts[name] = value ?? this.#counts[name];
    const { cache_read_input_tokens: read, cache_creation_input_tokens: written, ...counts } = this.#counts;
    this.noteUsage({
      // This vendor alone leaves cached tokens out of its input count.
      inputTokens: count(counts.input_tokens) + count(read) + count(written),
      outputTokens: counts.output_tokens,
      cachedInputTokens: read,
      cacheWriteTokens: written,
      reasoningTokens: record(counts.output_tokens_details).thinking_tokens,
    });
  }

  #content(): ReplyPart[] {
    return this.#slots.flatMap(({ block, text }): ReplyPart[] => {
      if (block.type === "text") return text === "" ? [] : [textPart(text)];
      if (block.type === "tool_use") {
        return [{ type: "call", name: word(block.name) ?? "", arguments: text || argumentsText(block.input) }];
      }
      if (block.type === "thinking" || block.type === "redacted_thinking") {
        const { thinking: _, ...opaque } = block;
        const vendor = this.own({ block: opaque, binding: bindingOf(this.#prefix, text) });
        return [{ type: "reasoning", text, ...(word(block.signature ?? block.data) && { vendor }) }];
      }
      // A block of another kind is the vendor's own work, such as a search, and only it needs to understand it.
      const whole = text === "" ? block : { ...block, input: argumentsObject(text) };
      return [{ type: "reasoning", text: "", vendor: this.own({ block: whole }) }];
    });
  }
}
