import { type ReplyPart, textOf, textPart } from "@agent/contracts";
import { splitThinking } from "./thinking/think-block.ts";

/** The parts with a `<think>` block as reasoning. The same array if there is none, so that vendor data stays in place. */
export function withoutThinking(parts: ReplyPart[]): ReplyPart[] {
  const written = textOf(parts);
  const { reasoning, text } = splitThinking(written);
  if (text === written) return parts;
  return withText(reasoning === "" ? parts : [...parts, { type: "reasoning", text: reasoning }], text);
}

/** The reasoning, then this text in place of their own, then the calls. */
export function withText(parts: readonly ReplyPart[], text: string): ReplyPart[] {
  return [
    ...parts.filter((part) => part.type === "reasoning"),
    ...(/\S/.test(text) ? [textPart(text)] : []),
    ...parts.filter((part) => part.type === "call"),
  ];
}
