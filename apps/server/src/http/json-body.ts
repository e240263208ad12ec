import { isUtf8 } from "node:buffer";
import { BelayError, parseJson } from "@agent/contracts";

export const largestBodyBytes = 10_000_000;
const deepestNesting = 64;

/**
 * A request's body as JSON. An empty body counts as `{}`. One that is too large is refused without being read to its
 * end.
 */
export async function jsonBody({ headers, body }: Request): Promise<unknown> {
  const tooLarge = (): BelayError =>
    new BelayError("too_large", "The body is over 10 MB. Send less, or give a file by its url.");
  if (Number(headers.get("content-length")) > largestBodyBytes) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > largestBodyBytes) throw tooLarge();
    chunks.push(chunk);
  }
  return size === 0 ? {} : jsonIn(Buffer.concat(chunks));
}

export function jsonIn(bytes: Uint8Array): unknown {
  assertShallow(bytes);
  const value = isUtf8(bytes) ? parseJson(new TextDecoder().decode(bytes)) : undefined;
  if (value === undefined)
    throw new BelayError("invalid_json", "This is not JSON in UTF-8. Check its quotes and commas.");
  return value;
}

const [quote, backslash] = [0x22, 0x5c];

/** Refuses deeply nested JSON. It scans the bytes before they are parsed, so that no deep value is ever built. */
function assertShallow(bytes: Uint8Array): void {
  for (let at = 0, depth = 0, isText = false; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === quote) isText = !isText;
    else if (isText) at += Number(byte === backslash);
    else if (byte === 0x5d || byte === 0x7d) depth--;
    else if ((byte === 0x5b || byte === 0x7b) && ++depth > deepestNesting)
      throw new BelayError("too_deep", `The JSON is nested more than ${deepestNesting} deep. Flatten it.`);
  }
}
