import { BelayError, isRecord } from "@agent/contracts";
import { createParser, type EventSourceParser } from "eventsource-parser";
import { replyCut } from "./attempt.ts";
import { parseChunk } from "./call-arguments.ts";
import type { ReplyBuilder } from "./reply-builder.ts";

/** Reads a response body as events or as one JSON value, by what it is: servers ignore `stream` and mislabel bodies. */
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
    return this.#reply.isOver;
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
    } else if (!reply.isOver) {
      // A last event may lack its blank line. If it is cut too, that matters only when the reply was not yet whole.
      const wasWhole = reply.isWhole;
      try {
        this.#events.feed("\n\n");
      } catch (error) {
        if (!wasWhole || (error as BelayError).code !== "reply_cut") throw error;
      }
    }
    if (!reply.isWhole) throw replyCut(this.#label);
  }

  #onEvent(name: string | undefined, data: string): void {
    if (this.#reply.isOver || name === "ping") return;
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
      // Skipping a chunk that cannot be read could drop digits from an argument.
      throw replyCut(this.#label);
    }
    if (isRecord(chunks)) this.#reply.add(chunks);
    else if (Array.isArray(chunks)) for (const chunk of chunks.filter(isRecord)) this.#reply.add(chunk);
  }
}
