import { createHash, hash } from "node:crypto";
import { type Message, textOf } from "@agent/contracts";
import { cached } from "../cached.ts";
import type { Target } from "./target.ts";

/**
 * The `prompt_cache_key` that lets the vendor route a conversation's requests to the machine that holds its cache. An
 * adapter knows no session id, so the key is a hash of the first message.
 */
export function cacheKeyOf(messages: readonly Message[], { cache, quirks }: Target): string | undefined {
  const first = cache && quirks.cache === "key" ? messages.find(({ role }) => role !== "system") : undefined;
  return first && keyFor(first);
}

const keyFor = cached(({ content }: Message) => shortHash(textOf(content)));

export function shortHash(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 22);
}

/** The `shortHash` of the pieces in a row, without the copy that joining them would make. */
export function shortHashOfPieces(pieces: readonly string[]): string {
  const whole = pieces.reduce((sum, piece) => sum.update(piece), createHash("sha256"));
  return whole.digest("base64url").slice(0, 22);
}
