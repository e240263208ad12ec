import { BelayError, type ModelReply } from "@agent/contracts";
import { createParser, type EventSourceParser } from "eventsource-parser";
import type { ChatReply } from "./chat-reply.ts";

/** Reads a response body as events or as one JSON value, by what it is: servers ignore `stream` and mislabel bodies. */
export class ChatBodyReader {
  #format: "events" | "json" | "html" | undefined;
  #held = "";
  #done = false;
  readonly #events: EventSourceParser;
  readonly #reply: ChatReply;
  readonly #label: string;

  constructor(reply: ChatReply, label: string) {
    this.#reply = reply;
    this.#label = label;
    this.#events = createParser({ onEvent: ({ event, data }) => this.#onEvent(event, data) });
  }

  /** Returns true once the end marker has come. */
  push(piece: string): boolean {
    const text = this.#format ? piece : piece.trimStart();
    if (text === "") return false;
    this.#format ??= text[0] === "<" ? "html" : text[0] === "{" || text[0] === "[" ? "json" : "events";
    if (this.#format === "events") this.#events.feed(text);
    else this.#held += text;
    return this.#done;
  }

  /** Throws unless a whole reply has come. */
  end(): ModelReply {
    if (this.#format === "html") {
      const message = `Model "${this.#label}" answered with a web page. Check that baseUrl is the API's, as in https://host/v1.`;
      throw new BelayError("model_not_found", message);
    }
    if (this.#format === "json") this.#reply.add(this.#parse(this.#held));
    else if (!this.#done) {
      // A last event may lack its blank line. If it is cut too, that matters only when no finish reason came before it.
      const finished = this.#reply.finishReason !== undefined;
      try {
        this.#events.feed("\n\n");
      } catch (error) {
        if (!finished || (error as BelayError).code !== "reply_cut") throw error;
      }
      if (!this.#done && this.#reply.finishReason === undefined) throw this.#cut();
    }
    return this.#reply.finish();
  }

  #onEvent(name: string | undefined, data: string): void {
    if (this.#done) return;
    if (name === "error") throw this.#reply.failure(data);
    if (name === "ping") return;
    const text = data.trim();
    if (text === "[DONE]") this.#done = true;
    else if (text !== "") this.#reply.add(this.#parse(text));
  }

  /** A chunk that cannot be read fails the attempt: skipping it could drop digits from an argument. */
  #parse(text: string): unknown {
    try {
      return JSON.parse(text);
    } catch {
      throw this.#cut();
    }
  }

  #cut(): BelayError {
    const message = `The reply of model "${this.#label}" was cut off or garbled. Try again later.`;
    return new BelayError("reply_cut", message, { class: "transient" });
  }
}
