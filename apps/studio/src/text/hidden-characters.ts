import { unicodeEscaped, visibleText } from "@agent/contracts";

const suspect = /(?![\t\n\r])[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;

/**
 * Shows a text's invisible characters as escapes, if it hides anything. A text that has only the joiners and marks of
 * ordinary writing is left alone.
 */
export function revealed(text: string): string {
  return visibleText(text) === text ? text : text.replace(suspect, unicodeEscaped);
}
