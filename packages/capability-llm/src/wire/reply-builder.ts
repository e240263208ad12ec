import {
  BelayError,
  type Delta,
  estimateText,
  type ModelReply,
  type ReplyPart,
  type TokenUsage,
  type ToolSpec,
  type VendorData,
} from "@agent/contracts";
import { maxReplyLength, replyTooLong } from "../check-reply.ts";
import { classifyFailure } from "../http/classify-failure.ts";
import { plainJson } from "./call-arguments.ts";
import type { FittedRequest } from "./fit-request.ts";
import type { Target } from "./target.ts";
import { type Counts, usageOf } from "./usage.ts";

export type Chunk = Record<string, unknown>;

/** What a reply's builder needs to know of its request. `prefix` is the hash that the request's writer gave, if any. */
export type SentRequest = { tools: readonly ToolSpec[]; prefix?: string };

// Words found in the vendors' finish reasons, for a reply that a content filter stopped and for one that failed.
const filteredReasons = /filter|sensitive|safety|refusal|recitation|blocklist|prohibited|spii|armor/;
const failedReasons =
  /error|abort|malformed|insufficient|exceeded|unexpected|too_many|missing|fail|cancel|interrupt|time_?out|pause/;

/**
 * Builds one attempt's reply from a protocol's events, or from one whole response. A subclass must expect any field of
 * a chunk to be missing.
 */
export abstract class ReplyBuilder {
  /** The protocol's mark of a finished reply has come. Usage may still follow. */
  isComplete = false;
  /** The response has ended: no more chunks will come. */
  hasEnded = false;
  /** The vendor has begun to answer, and so to charge. */
  hasBegun = false;
  usage: TokenUsage | undefined;
  /** An estimate of the output tokens so far, for an attempt that ends before the vendor reports its count. */
  estimatedOutput = 0;
  readonly target: Target;
  protected readonly sent: SentRequest;
  readonly #onDelta: (delta: Delta) => void;
  #modelVersion: string | undefined;
  #length = 0;
  /** The usage of this reply's earlier requests, if the vendor has paused it. */
  #usedBefore: TokenUsage | undefined;

  constructor(target: Target, onDelta: (delta: Delta) => void, sent: SentRequest) {
    this.target = target;
    this.sent = sent;
    this.#onDelta = onDelta;
  }

  /** Throws if the chunk reports an error. */
  abstract add(chunk: Chunk): void;

  /** Call only once the reply is whole. Throws if it ended in an error. */
  abstract finish(): ModelReply;

  /** Called when the response body is complete: `[DONE]` has come, or the body was one JSON value. */
  endOfBody(): void {
    this.hasEnded = true;
  }

  /** If the vendor paused the reply, gets ready for more of it and returns the request that asks for it. */
  nextRequest?(request: FittedRequest): FittedRequest | undefined;

  /** The error for a reply that stops before its end, or that cannot be read. */
  cutOff(): BelayError {
    const message = `The reply of model "${this.target.label}" was cut off or garbled. Try again later.`;
    return new BelayError("reply_cut", message, { class: "transient" });
  }

  /** Classifies an error that arrived inside a response with status 200. */
  failure(report: unknown): BelayError {
    const body = typeof report === "string" ? report : JSON.stringify(report);
    return classifyFailure({ status: 200, headers: {}, body }, this.target);
  }

  /** The finished reply, with the usage and the model version that were noted. */
  protected replyWith(content: ReplyPart[], finish: "stop" | "length"): ModelReply {
    return { content, finish, usage: this.usage, modelVersion: this.#modelVersion };
  }

  /** Called when the protocol's last event has come: the reply is complete, and nothing will follow. */
  protected markEnded(): void {
    this.isComplete = true;
    this.hasEnded = true;
  }

  /** Translates any vendor's finish reason. Throws for one that leaves no usable reply. */
  protected finishOf(given: string | undefined, detail?: unknown): "stop" | "length" {
    const reason = given?.toLowerCase() ?? "stop";
    const why = typeof detail === "string" && detail !== "" ? `${given}: ${detail.slice(0, 300)}` : given;
    if (filteredReasons.test(reason)) {
      const message = `The vendor's filter stopped model "${this.target.label}" (${why}). Reword the input.`;
      throw new BelayError("content_filtered", message);
    }
    if (failedReasons.test(reason)) throw this.failure({ code: reason, message: `the reply ended with "${why}"` });
    return /length|max_/.test(reason) ? "length" : "stop";
  }

  /**
   * Counts a piece of text or reasoning, streams it and returns it. A value that is not a string gives an empty one.
   */
  protected stream(type: Delta["type"], piece: unknown): string {
    const text = this.track(piece);
    if (text !== "") this.#onDelta({ type, text });
    return text;
  }

  /**
   * Counts a piece without streaming it, as for a call's arguments, and returns it. Throws once the reply is too long.
   */
  protected track(piece: unknown): string {
    if (typeof piece !== "string" || piece === "") return "";
    this.hasBegun = true;
    this.estimatedOutput += estimateText(piece);
    this.#length += piece.length;
    if (this.#length > maxReplyLength) throw replyTooLong(this.target.label);
    return piece;
  }

  /** Prepares for the request that continues a paused reply. Its usage will be added to the usage so far. */
  protected reopen(): void {
    this.#usedBefore = this.usage;
    this.isComplete = false;
    this.hasEnded = false;
  }

  /**
   * Records the current request's token totals. All zeros are ignored, because servers that do not count send those.
   */
  protected noteUsage(counts: Counts): void {
    const usage = usageOf(this.#usedBefore, counts);
    if (usage.inputTokens + usage.outputTokens + (usage.costUsd ?? 0) > 0) this.usage = usage;
  }

  protected noteVersion(version: unknown): void {
    if (typeof version === "string" && version !== "") this.#modelVersion = version;
  }

  /**
   * Tags data with this model's name, so that it is sent back to this model and no other. Fields that are undefined are
   * left out.
   */
  protected vendorData(data: object): VendorData {
    return { provider: this.target.provider, model: this.target.id, data: plainJson(data) };
  }
}
