import {
  BelayError,
  type Delta,
  estimateText,
  type ModelReply,
  type TokenUsage,
  type VendorData,
} from "@agent/contracts";
import { longestReply, replyTooLong } from "../check-reply.ts";
import { classifyFailure } from "../http/classify-failure.ts";
import { plainJson } from "./call-arguments.ts";
import type { FittedRequest } from "./fit-request.ts";
import type { Target } from "./target.ts";
import { type Counts, usageOf } from "./usage.ts";

export type Chunk = Record<string, unknown>;

/** Builds one attempt's reply from a protocol's events, or from one whole response. Every field is optional. */
export abstract class ReplyBuilder {
  /** The protocol's mark of a finished reply has come. Usage may still follow. */
  isWhole = false;
  /** Nothing more will come. */
  isOver = false;
  /** The vendor has begun to answer, and so to charge. */
  hasBegun = false;
  usage: TokenUsage | undefined;
  /** Tokens seen so far, roughly. */
  estimatedOutput = 0;
  protected modelVersion: string | undefined;
  protected readonly target: Target;
  readonly #onDelta: (delta: Delta) => void;
  #length = 0;
  /** From the requests before the vendor's last pause. */
  #usedBefore: TokenUsage | undefined;

  constructor(target: Target, onDelta: (delta: Delta) => void) {
    this.target = target;
    this.#onDelta = onDelta;
  }

  /** Throws if the chunk reports an error. */
  abstract add(chunk: Chunk): void;

  /** Call only once the reply is whole. Throws if it ended in an error. */
  abstract finish(): ModelReply;

  /** The body is complete: `[DONE]` has come, or it was one JSON value. */
  endOfBody(): void {
    this.isOver = true;
  }

  /** If the vendor paused the reply, gets ready for more of it and returns the request that asks for it. */
  rest(_request: FittedRequest): FittedRequest | undefined {
    return undefined;
  }

  /** An error that arrived under status 200. */
  failure(report: unknown): BelayError {
    const body = typeof report === "string" ? report : JSON.stringify(report);
    return classifyFailure({ status: 200, headers: {}, body }, this.target);
  }

  /** What a finish reason means, in any vendor's words. Throws for one that leaves no usable reply. */
  protected finishOf(given: string | undefined, detail?: unknown): "stop" | "length" {
    const reason = given?.toLowerCase() ?? "stop";
    const why = typeof detail === "string" && detail !== "" ? `${given}: ${detail.slice(0, 300)}` : given;
    if (/filter|sensitive|safety|refusal|recitation|blocklist|prohibited|spii|armor/.test(reason)) {
      const message = `The vendor's filter stopped model "${this.target.label}" (${why}). Reword the input.`;
      throw new BelayError("content_filtered", message);
    }
    if (
      /error|abort|malformed|insufficient|exceeded|unexpected|too_many|missing|fail|cancel|interrupt|time_?out|pause/.test(
        reason,
      )
    ) {
      throw this.failure({ code: reason, message: `the reply ended with "${why}"` });
    }
    return /length|max_/.test(reason) ? "length" : "stop";
  }

  /** Takes a piece of text or reasoning, and returns it. Anything else is an empty piece. */
  protected say(type: Delta["type"], piece: unknown): string {
    const text = this.take(piece);
    if (text !== "") this.#onDelta({ type, text });
    return text;
  }

  /** Takes a piece that is not shown, such as arguments. Throws once the reply is too long. */
  protected take(piece: unknown): string {
    if (typeof piece !== "string" || piece === "") return "";
    this.hasBegun = true;
    this.estimatedOutput += estimateText(piece);
    this.#length += piece.length;
    if (this.#length > longestReply) throw replyTooLong(this.target.label);
    return piece;
  }

  /** After a pause: the reply goes on in another request, whose usage adds to what it has. */
  protected reopen(): void {
    this.#usedBefore = this.usage;
    this.isWhole = false;
    this.isOver = false;
  }

  /** Takes the current request's totals. Servers that count nothing send zeros. */
  protected noteUsage(counts: Counts): void {
    const usage = usageOf(this.#usedBefore, counts);
    if (usage.inputTokens + usage.outputTokens > 0) this.usage = usage;
  }

  protected noteVersion(version: unknown): void {
    if (typeof version === "string" && version !== "") this.modelVersion = version;
  }

  /** Marks data as this model's, to be sent back to it alone. */
  protected own(data: object): VendorData {
    return { provider: this.target.provider, model: this.target.id, data: plainJson(data) };
  }
}
