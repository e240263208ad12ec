import { BelayError, isRecord } from "@agent/contracts";
import { createParser, type EventSourceParser } from "eventsource-parser";
import { replyCut } from "./attempt.ts";
import { parseChunk } from "./call-arguments.ts";
import type { ReplyBuilder } from "./reply-builder.ts";

/**
 * Reads a response body into a `ReplyBuilder`. The first character decides whether it holds events or one JSON value,
 * because servers ignore `stream` and send wrong content types.
 */
export class BodyReader {
  #format: "events" | "json" | "html" | undefined;
  #held = "";
  readonly #events: EventSourceParser;
  readonly #reply: ReplyBuilder;
  readonly #label: string;

  constructor(reply: ReplyBuilder, label: string) {
    this.#reply = reply;
    this.#label = label;
    this.#events = createParser({
      onEvent: ({ event, data }) => this.#onEvent(event, data),
      // Some servers report a failure in a field of their own.
      onError: ({ field, value }) => (field === "error" ? this.#onEvent(field, value ?? "") : undefined),
    });
  }

  /** Returns true once nothing more will come. */
  push(piece: string): boolean {
    const text = this.#format ? piece : piece.trimStart();
    if (text === "") return false;
    this.#format ??= text[0] === "<" ? "html" : text[0] === "{" || text[0] === "[" ? "json" : "events";
    if (this.#format === "events") this.#events.feed(text);
    else this.#held += text;
    return this.#reply.hasEnded;
  }

  /** Throws unless a whole reply has come. */
  end(): void {
    const reply = this.#reply;
    if (this.#format === "html") {
      const message = `Model "${this.#label}" answered with a web page. Check that baseUrl is the API's, as in https://host/v1.`;
      throw new BelayError("model_not_found", message);
    }
    if (this.#format === "json") {
      this.#add(this.#held);
      reply.endOfBody();
    } else if (!reply.hasEnded) {
      // The last event may lack its closing blank line, so one is added. If that event is also cut off, it is an error
      // only if the reply was still incomplete.
      const wasComplete = reply.isComplete;
      try {
        this.#events.feed("\n\n");
      } catch (error) {
        if (!wasComplete || (error as BelayError).code !== "reply_cut") throw error;
      }
    }
    if (!reply.isComplete) throw replyCut(this.#label);
  }

  #onEvent(name: string | undefined, data: string): void {
    if (this.#reply.hasEnded || name === "ping") return;
    if (name === "error") throw this.#reply.failure(data);
    const text = data.trim();
    if (text === "[DONE]") this.#reply.endOfBody();
    else if (text !== "") this.#add(text);
  }

  #add(text: string): void {
    let chunks: unknown;
    try {
      chunks = parseChunk(text);
    } catch {
      // The whole reply fails, because skipping an unreadable chunk could drop digits from an argument.
      throw replyCut(this.#label);
    }
    if (isRecord(chunks)) this.#reply.add(chunks);
    else if (Array.isArray(chunks)) for (const chunk of chunks.filter(isRecord)) this.#reply.add(chunk);
  }
}
