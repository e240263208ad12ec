import { BelayError, isRecord } from "@agent/contracts";
import { createParser } from "eventsource-parser";
import { records } from "../loose-json.ts";
import { parseChunk } from "./call-arguments.ts";
import type { ReplyBuilder } from "./reply-builder.ts";

/** The format of a body, by its first character. Any other character begins a stream of events. */
const formats: Record<string, "json" | "html"> = { "{": "json", "[": "json", "<": "html" };

export type BodyReader = {
  /** Reads the next piece of the body. Returns true once nothing more will come. */
  push(piece: string): boolean;
  /** Throws unless a whole reply has come. */
  end(): void;
};

/**
 * Reads a response body into `reply`. The first character decides whether it holds events or one JSON value, because
 * servers ignore `stream` and send wrong content types.
 */
export function bodyReader(reply: ReplyBuilder): BodyReader {
  let format: "events" | "json" | "html" | undefined;
  let held = "";
  const events = createParser({
    onEvent: ({ event, data }) => onEvent(event, data),
    // Some servers report a failure in a field of their own.
    onError: ({ field, value }) => (field === "error" ? onEvent(field, value ?? "") : undefined),
  });

  function onEvent(name: string | undefined, data: string): void {
    if (reply.hasEnded || name === "ping") return;
    if (name === "error") throw reply.failure(data);
    const text = data.trim();
    if (text === "[DONE]") reply.endOfBody();
    else if (text !== "") add(text);
  }

  function add(text: string): void {
    const chunks = parseChunk(text);
    // The whole reply fails, because skipping an unreadable chunk could drop digits from an argument.
    if (chunks === undefined) throw reply.cutOff();
    if (isRecord(chunks)) reply.add(chunks);
    else for (const chunk of records(chunks)) reply.add(chunk);
  }

  return {
    push(piece) {
      const text = format ? piece : piece.trimStart();
      if (text === "") return false;
      format ??= formats[text.charAt(0)] ?? "events";
      if (format === "events") events.feed(text);
      else held += text;
      return reply.hasEnded;
    },
    end() {
      if (format === "html") {
        const { label, addressVariable = "baseUrl" } = reply.target;
        const message = `Model "${label}" answered with a web page. Check that ${addressVariable} is the API's, as in https://host/v1.`;
        throw new BelayError("model_not_found", message);
      }
      if (format === "json") {
        add(held);
        reply.endOfBody();
      } else if (!reply.hasEnded) {
        // The last event may lack its closing blank line, so one is added. If that event is also cut off, it is an
        // error only if the reply was still incomplete.
        const wasComplete = reply.isComplete;
        try {
          events.feed("\n\n");
        } catch (error) {
          if (!wasComplete || (error as BelayError).code !== "reply_cut") throw error;
        }
      }
      if (!reply.isComplete) throw reply.cutOff();
    },
  };
}
