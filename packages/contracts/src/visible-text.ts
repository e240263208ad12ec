import type { ContentPart, Message } from "./message.ts";

// The characters that `visibleText` removes. It keeps joiners and direction marks, because Persian, Hindi, Hebrew and
// emoji are written with them.
const hidden = [
  String.raw`[^\P{Cc}\t\n\r]`,
  String.raw`[\u200b\u202a-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb\u{e0000}-\u{e007f}]`,
  // One or two of these select a glyph, but a longer run can encode a hidden message.
  String.raw`(?<=[\p{Variation_Selector}\u200c\u200d]{2})[\p{Variation_Selector}\u200c\u200d]`,
];
/** The flags of England, Scotland and Wales are the only ordinary use of tag characters. */
const flag = String.raw`\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f}`;
const pattern = new RegExp(`(${flag})|([\\v\\f\\x85])|${hidden.join("|")}`, "gu");
const piecesAtOnce = 10_000;

/** Removes the invisible characters in which an instruction could be hidden from a person who reads the text. */
export function visibleText(text: string): string {
  // `replace` would list every match before it replaced any, and a long text of them would fill the heap.
  let [done, pieces, from]: [string, string[], number] = ["", [], 0];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, kept, lineBreak] = match;
    pieces.push(text.slice(from, match.index), kept ?? (lineBreak ? "\n" : ""));
    from = pattern.lastIndex;
    if (pieces.length >= piecesAtOnce) [done, pieces] = [done + pieces.join(""), []];
  }
  return done + pieces.join("") + text.slice(from);
}

export function visibleParts(parts: readonly ContentPart[]): ContentPart[] {
  return parts.map((part) => (part.type === "text" ? { ...part, text: visibleText(part.text) } : part));
}

/**
 * Applies `visibleText` to a conversation. The model's own messages are left as they are, since a vendor may have
 * signed them.
 */
export function visibleMessages(messages: readonly Message[]): Message[] {
  return messages.map((message) => {
    if (message.role === "assistant") return message;
    if (message.role !== "tool") return { ...message, content: visibleParts(message.content) } as Message;
    return { ...message, content: message.content.map((part) => ({ ...part, content: visibleParts(part.content) })) };
  });
}

/** Matches each run of characters that cannot be seen, or that can move others. It captures the run, for `split`. */
export const invisibleRun = /((?:(?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}])+)/gu;

/** Writes every character as a `\uXXXX` escape. */
export function unicodeEscaped(text: string): string {
  return text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** JSON for a person to review: it parses to the same value, and no character in it is invisible or moves another. */
export function exactJson(value: unknown, indent?: number): string {
  return JSON.stringify(value ?? null, null, indent).replace(invisibleRun, unicodeEscaped);
}
