import { type ReplyPart, textOf, textPart } from "@agent/contracts";
import { splitThinking } from "./thinking/think-block.ts";

/**
 * Moves any `<think>` block out of the text and into a reasoning part. If there is none, the same array is returned, so
 * that vendor data stays in place.
 */
export function withoutThinking(parts: ReplyPart[]): ReplyPart[] {
  const written = textOf(parts);
  const { reasoning, text } = splitThinking(written);
  if (text === written) return parts;
  return withText(reasoning === "" ? parts : [...parts, { type: "reasoning", text: reasoning }], text);
}

/** Replaces the text parts with `text`. The result holds the reasoning, then the text, then the calls. */
export function withText(parts: readonly ReplyPart[], text: string): ReplyPart[] {
  return [
    ...parts.filter((part) => part.type === "reasoning"),
    ...(/\S/.test(text) ? [textPart(text)] : []),
    ...parts.filter((part) => part.type === "call"),
  ];
}
