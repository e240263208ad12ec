import type { IncomingMessage } from "node:http";
import { BelayError, isRecord } from "@agent/contracts";
import { invalid } from "../errors.ts";
import { most } from "../intake/limits.ts";

/** What a body parser leaves on a request. Some keep the original bytes too. */
export type Parsed = { body?: unknown; rawBody?: unknown };

/** Whether something else has read the request's body. `body` cannot tell, since Express 4 sets it on every request. */
export function wasRead(message: IncomingMessage): boolean {
  return message.readableDidRead || message.readableEnded;
}

/**
 * The bytes of a body that a parser has read, so that it is measured and checked as any other. They are made only when
 * they are asked for, which is after the caller is known. If they cannot be had, the stream fails with a `BelayError`.
 */
export function restoredBody(parsed: Parsed, headers: Headers): ReadableStream<Uint8Array> {
  return new ReadableStream(
    {
      pull(controller) {
        controller.enqueue(bytesOf(parsed, headers));
        controller.close();
      },
    },
    { highWaterMark: 0 },
  );
}

function bytesOf({ body, rawBody }: Parsed, headers: Headers): Uint8Array {
  const original = [rawBody, body].find((one) => one instanceof Uint8Array || typeof one === "string");
  if (original !== undefined) return typeof original === "string" ? Buffer.from(original) : original;
  if (!headers.has("transfer-encoding") && !Number(headers.get("content-length"))) return Buffer.alloc(0);
  if (body === undefined) {
    const message =
      "Something read the request's body before Belay could, and did not leave it in request.body. Mount Belay before that middleware. In Fastify, give the handler the request and the reply themselves, not their raw forms.";
    throw new BelayError("invalid_config", message);
  }
  const isForm = /^(application\/x-www-form-urlencoded|multipart\/)/i.test(headers.get("content-type") ?? "");
  if (isForm && !(isRecord(body) && Object.keys(body).length === 0))
    throw invalid("The body was sent as a form, and parsed as one. Send JSON, with Content-Type: application/json.");
  try {
    return Buffer.from(JSON.stringify(body));
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new BelayError("too_deep", `The JSON is nested more than ${most.depth} deep. Flatten it.`, { cause });
  }
}
