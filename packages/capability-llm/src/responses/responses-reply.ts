import { type Delta, isRecord, type ModelReply, type ReplyPart } from "@agent/contracts";
import { nonEmpty, record, records } from "../loose-json.ts";
import { statedCharge } from "../pricing/stated-charge.ts";
import { argumentsText } from "../wire/call-arguments.ts";
import { type Chunk, ReplyBuilder } from "../wire/reply-builder.ts";

/**
 * One output item while it is being built. `streamed` is the text of its deltas. Once the finished item has come, its
 * own text is used instead.
 */
type Draft = { item: Chunk; streamed: string; isDone: boolean };

const deltaKinds: Record<string, { item: string; shown?: Delta["type"] }> = {
  "response.output_text.delta": { item: "message", shown: "text" },
  "response.refusal.delta": { item: "message", shown: "text" },
  "response.reasoning_summary_text.delta": { item: "reasoning", shown: "reasoning" },
  "response.reasoning_text.delta": { item: "reasoning", shown: "reasoning" },
  "response.function_call_arguments.delta": { item: "function_call" },
};

export class ResponsesReply extends ReplyBuilder {
  /**
   * The items, keyed by `output_index` where events have one, because some gateways change an item's id in every event.
   */
  readonly #drafts = new Map<unknown, Draft>();
  /** The item that the latest event was about. */
  #latest: Draft | undefined;
  /** The item whose text was streamed last. If it was commentary, a blank line is streamed before the next item's. */
  #lastSpeaker: Draft | undefined;
  #reason: string | undefined;

  add(event: Chunk): void {
    const type = nonEmpty(event.type) ?? "";
    const kind = Object.hasOwn(deltaKinds, type) ? deltaKinds[type] : undefined;
    if (kind) this.#addPiece(this.#draftOf(event, kind.item), kind.shown, event.delta);
    else if (type === "response.output_item.added") this.#draftOf(event).item = record(event.item);
    else if (type === "response.output_item.done") this.#close(this.#draftOf(event), record(event.item));
    else if (type === "response.function_call_arguments.done") this.#draftOf(event).item.arguments = event.arguments;
    else if (type === "error") throw this.failure(event);
    else if (/^response\.(completed|incomplete|failed|done)$/.test(type))
      this.#end(record(event.response), type.slice(9));
    else if (type === "response.created") this.hasBegun = true;
    else if (event.type === undefined && (event.output || event.error)) this.#end(event);
  }

  finish(): ModelReply {
    const finish = this.finishOf(this.#reason);
    const drafts = [...this.#drafts.values()];
    const hasAnswer = drafts.some(({ item }) => item.phase === "final_answer");
    const content = drafts.map((draft) => this.#partOf(draft, hasAnswer));
    return this.replyWith(content, finish);
  }

  #draftOf(event: Chunk, type?: string): Draft {
    const item = record(event.item);
    const key = event.output_index ?? event.item_id ?? item.id ?? item.call_id;
    // Text that has no `output_index` and an unknown id is added to the open item. Arguments never are, since they
    // could go to the wrong call.
    const latest = this.#latest;
    const isStray = event.output_index === undefined && !this.#drafts.has(key) && type !== "function_call";
    if (isStray && type !== undefined && latest?.item.type === type && !latest.isDone) return latest;
    const draft = this.#drafts.get(key) ?? { item: { type }, streamed: "", isDone: false };
    this.#drafts.set(key, draft);
    this.#latest = draft;
    return draft;
  }

  #addPiece(draft: Draft, shown: Delta["type"] | undefined, piece: unknown): void {
    if (shown === "text" && nonEmpty(piece)) {
      if (this.#lastSpeaker?.item.phase === "commentary" && this.#lastSpeaker !== draft) this.stream("text", "\n\n");
      this.#lastSpeaker = draft;
    }
    draft.streamed += shown ? this.stream(shown, piece) : this.track(piece);
  }

  #close(draft: Draft, item: Chunk, wasShown = draft.streamed !== ""): void {
    draft.item = item;
    draft.isDone = true;
    const shown = item.type === "message" ? "text" : item.type === "reasoning" ? "reasoning" : undefined;
    if (!wasShown) this.#addPiece(draft, shown, textIn(item));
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
        costUsd: statedCharge(usage),
      });
    }
    if (response.error) throw this.failure({ error: response.error });
    const status = nonEmpty(response.status) ?? event;
    if (status === "queued" || status === "in_progress") throw this.cutOff();

    // The final event lists the whole output again. That list is used only if the earlier events left something out.
    const output = records(response.output);
    const streamed = [...this.#drafts.values()];
    if (output.length > streamed.length || (output.length > 0 && streamed.some(({ isDone }) => !isDone))) {
      this.#drafts.clear();
      for (const [at, item] of output.entries()) {
        const wasShown = streamed.some((draft) => draft.item.type === item.type && draft.streamed !== "");
        this.#close(this.#draftOf({ output_index: at }), item, wasShown);
      }
    }
    const isFiltered = record(response.incomplete_details).reason === "content_filter";
    const isCut =
      status === "incomplete" || [...this.#drafts.values()].some(({ item }) => item.status === "incomplete");
    this.#reason = isFiltered ? "content_filter" : isCut ? "length" : status;
    this.noteVersion(response.model);
    this.markEnded();
  }

  #partOf({ item, streamed, isDone }: Draft, hasAnswer: boolean): ReplyPart {
    const text = (isDone && textIn(item)) || streamed || textIn(item);
    const { id, phase, status: _, ...rest } = item;
    if (item.type === "function_call") {
      const vendor = nonEmpty(id)?.startsWith("fc_") ? { vendor: this.vendorData({ id }) } : {};
      return { type: "call", name: nonEmpty(item.name) ?? "", arguments: text, ...vendor };
    }
    if (item.type === "message") {
      const type = hasAnswer && phase === "commentary" ? "reasoning" : "text";
      return { type, text, vendor: this.vendorData({ id, phase: nonEmpty(phase) }) };
    }
    // Any other item is the vendor's own work, such as a web search. It is kept as vendor data, to be sent back
    // unchanged.
    const kept = item.type === "reasoning" ? { id, ...rest } : item;
    return { type: "reasoning", text, ...(isDone && { vendor: this.vendorData({ item: kept }) }) };
  }
}

function textIn(item: Chunk): string {
  if (item.type === "function_call") return argumentsText(item.arguments);
  if (item.type === "message")
    return records(item.content)
      .map((part) => nonEmpty(part.text ?? part.refusal) ?? "")
      .join("");
  if (item.type !== "reasoning") return "";
  return [...records(item.summary), ...records(item.content)].map((part) => nonEmpty(part.text) ?? "").join("\n\n");
}
