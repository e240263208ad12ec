import { type Delta, isRecord, type ModelReply, type ReplyPart } from "@agent/contracts";
import { record, records, word } from "../loose-json.ts";
import { replyCut } from "../wire/attempt.ts";
import { argumentsText } from "../wire/call-arguments.ts";
import { type Chunk, ReplyBuilder } from "../wire/reply-builder.ts";

/** `streamed` is what its deltas have held. The finished item says the same, and is believed where it has come. */
type Slot = { item: Chunk; streamed: string; isDone: boolean };

const deltaKinds: Record<string, { item: string; shown?: Delta["type"] }> = {
  "response.output_text.delta": { item: "message", shown: "text" },
  "response.refusal.delta": { item: "message", shown: "text" },
  "response.reasoning_summary_text.delta": { item: "reasoning", shown: "reasoning" },
  "response.reasoning_text.delta": { item: "reasoning", shown: "reasoning" },
  "response.function_call_arguments.delta": { item: "function_call" },
};

export class ResponsesReply extends ReplyBuilder {
  /** By `output_index` where there is one: some gateways change an item's id in every event. */
  readonly #slots = new Map<unknown, Slot>();
  #latest: Slot | undefined;
  #lastSpeaker: Slot | undefined;
  #reason: string | undefined;

  add(event: Chunk): void {
    const type = String(event.type);
    const kind = Object.hasOwn(deltaKinds, type) ? deltaKinds[type] : undefined;
    if (kind) this.#addPiece(this.#slotOf(event, kind.item), kind.shown, event.delta);
    else if (type === "response.output_item.added") this.#slotOf(event).item = record(event.item);
    else if (type === "response.output_item.done") this.#close(this.#slotOf(event), record(event.item));
    else if (type === "response.function_call_arguments.done") this.#slotOf(event).item.arguments = event.arguments;
    else if (type === "error") throw this.failure(event);
    else if (/^response\.(completed|incomplete|failed|done)$/.test(type))
      this.#end(record(event.response), type.slice(9));
    else if (type === "response.created") this.hasBegun = true;
    else if (event.type === undefined && (event.output || event.error)) this.#end(event);
  }

  finish(): ModelReply {
    const finish = this.finishOf(this.#reason);
    const slots = [...this.#slots.values()];
    const hasAnswer = slots.some(({ item }) => item.phase === "final_answer");
    const content = slots.map((slot) => this.#partOf(slot, hasAnswer));
    return { content, finish, usage: this.usage, modelVersion: this.modelVersion };
  }

  #slotOf(event: Chunk, type?: string): Slot {
    const item = record(event.item);
    const key = event.output_index ?? event.item_id ?? item.id ?? item.call_id;
    // Text with no number and an unknown id belongs to the open item. For arguments, that would be a guess.
    const latest = this.#latest;
    const isStray = event.output_index === undefined && !this.#slots.has(key) && type !== "function_call";
    if (isStray && type !== undefined && latest?.item.type === type && !latest.isDone) return latest;
    const slot = this.#slots.get(key) ?? { item: { type }, streamed: "", isDone: false };
    this.#slots.set(key, slot);
    this.#latest = slot;
    return slot;
  }

  #addPiece(slot: Slot, shown: Delta["type"] | undefined, piece: unknown): void {
    if (shown === "text" && word(piece)) {
      if (this.#lastSpeaker?.item.phase === "commentary" && this.#lastSpeaker !== slot) this.say("text", "\n\n");
      this.#lastSpeaker = slot;
    }
    slot.streamed += shown ? this.say(shown, piece) : this.take(piece);
  }

  #close(slot: Slot, item: Chunk, wasShown = slot.streamed !== ""): void {
    slot.item = item;
    slot.isDone = true;
    const shown = item.type === "message" ? "text" : item.type === "reasoning" ? "reasoning" : undefined;
    if (!wasShown) this.#addPiece(slot, shown, textIn(item));
  }

  #end(response: Chunk, event?: string): void {
    const { usage } = response;
    if (isRecord(usage)) {
      const input = record(usage.input_tokens_details);
      this.noteUsage({
        inputTokens: usage.input_tokens,
        outputTokens: usage.output_tokens,
        cachedInputTokens: input.cached_tokens,
        cacheWriteTokens: input.cache_write_tokens,
        reasoningTokens: record(usage.output_tokens_details).reasoning_tokens,
      });
    }
    if (response.error) throw this.failure({ error: response.error });
    const status = word(response.status) ?? event;
    if (status === "queued" || status === "in_progress") throw replyCut(this.target.label);

    // The whole output is listed again here. It counts only if the events before it left something out.
    const output = records(response.output);
    const streamed = [...this.#slots.values()];
    if (output.length > streamed.length || (output.length > 0 && streamed.some(({ isDone }) => !isDone))) {
      this.#slots.clear();
      for (const [at, item] of output.entries()) {
        this.#close(
          this.#slotOf({ output_index: at }),
          item,
          streamed.some((slot) => slot.item.type === item.type && slot.streamed !== ""),
        );
      }
    }
    const isFiltered = record(response.incomplete_details).reason === "content_filter";
    const isCut = status === "incomplete" || [...this.#slots.values()].some(({ item }) => item.status === "incomplete");
    this.#reason = isFiltered ? "content_filter" : isCut ? "length" : status;
    this.noteVersion(response.model);
    this.isWhole = true;
    this.isOver = true;
  }

  #partOf({ item, streamed, isDone }: Slot, hasAnswer: boolean): ReplyPart {
    const text = (isDone && textIn(item)) || streamed || textIn(item);
    const { id, phase, status: _, ...rest } = item;
    if (item.type === "function_call") {
      const vendor = word(id)?.startsWith("fc_") ? { vendor: this.own({ id }) } : {};
      return { type: "call", name: word(item.name) ?? "", arguments: text, ...vendor };
    }
    if (item.type === "message") {
      const type = hasAnswer && phase === "commentary" ? "reasoning" : "text";
      return { type, text, vendor: this.own({ id, ...(word(phase) && { phase }) }) };
    }
    // An item of another kind is the vendor's own work, such as a search, and only it needs to understand it.
    const kept = item.type === "reasoning" ? { id, ...rest } : item;
    return { type: "reasoning", text, ...(isDone && { vendor: this.own({ item: kept }) }) };
  }
}

function textIn(item: Chunk): string {
  if (item.type === "function_call") return argumentsText(item.arguments);
  if (item.type === "message")
    return records(item.content)
      .map((part) => word(part.text ?? part.refusal) ?? "")
      .join("");
  if (item.type !== "reasoning") return "";
  return [...records(item.summary), ...records(item.content)].map((part) => word(part.text) ?? "").join("\n\n");
}
