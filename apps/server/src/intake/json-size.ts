import { BelayError, type JsonSize, jsonSize } from "@agent/contracts";
import { most, written } from "./limits.ts";

const nouns = { values: "values", containers: "objects and lists", names: "different names of fields" };

/** Measures a body without parsing it, and throws if it is past a limit, so that no such value is ever built. */
export function measureJson(bytes: Buffer): JsonSize {
  // JSON's punctuation is all ASCII, so the bytes need no decoding.
  const { over, ...size } = jsonSize(bytes.toString("latin1"), most);
  if (over === undefined) return size;
  if (over === "depth")
    throw new BelayError("too_deep", `The JSON is nested more than ${most.depth} deep. Flatten it.`);
  const message = `The JSON has more than ${written(most[over])} ${nouns[over]}. Send less, or give the agent a tool that reads it in pieces.`;
  throw new BelayError("too_large", message);
}

/** How many values a parsed value holds, itself included. */
export function valuesIn(value: unknown): number {
  if (typeof value !== "object" || value === null) return 1;
  return Object.values(value).reduce((sum: number, inner) => sum + valuesIn(inner), 1);
}

export function bodyTooLarge(): BelayError {
  return new BelayError("too_large", "The body is over 10 MB. Send less, or give a file by its url.");
}
