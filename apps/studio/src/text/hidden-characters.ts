import { visibleText } from "@agent/contracts";

const invisible = /((?:(?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}])+)/u;
const suspect = /(?![\t\n\r])[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;

export function escaped(text: string): string {
  return text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Splits text so that the even indexes hold plain text, and the odd ones runs of invisible characters. */
export function splitAtInvisible(json: string): string[] {
  return json.split(invisible);
}

/** Indented JSON in which no character is invisible or can move another. It parses to the same value. */
export function exactJson(value: unknown): string {
  return splitAtInvisible(JSON.stringify(value ?? null, null, 2))
    .map((part, at) => (at % 2 === 1 ? escaped(part) : part))
    .join("");
}

/**
 * Shows a text's invisible characters as escapes, if it hides anything. A text that has only the joiners and marks of
 * ordinary writing is left alone.
 */
export function revealed(text: string): string {
  return visibleText(text) === text ? text : text.replace(suspect, escaped);
}
