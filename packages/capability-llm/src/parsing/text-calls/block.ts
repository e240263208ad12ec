import { parseJson, type ReplyProblem } from "@agent/contracts";
import { afterSpace } from "../json-spans.ts";

export const callTag = "<tool_call>";
export const closingTag = "</tool_call>";

export type TextCall = { type: "call"; name: string; arguments: string };

/**
 * A stretch of text that was meant as tool calls. `calls` is absent if it cannot be read. `end` is the index after it,
 * or the end of the text if it never closes.
 */
export type Block = { calls?: TextCall[]; end: number };

export const unreadableCall: ReplyProblem = {
  code: "unparseable_call",
  message: `Your tool call could not be read, so nothing ran. Write it again as ${callTag}{"name": "...", "arguments": {...}}${closingTag}.`,
};

/** What a sticky `pattern` matches after any white space at `start`, and where that ends. */
export function matchAt(pattern: RegExp, text: string, start: number): { groups: string[]; end: number } | undefined {
  pattern.lastIndex = afterSpace(text, start);
  const match = pattern.exec(text);
  return match ? { groups: match.slice(1), end: pattern.lastIndex } : undefined;
}

/** A block of one call that ends at `end`. It cannot be read unless `json`, the call's arguments, is valid JSON. */
export function oneCall(name: string, json: string | undefined, end: number): Block {
  const isValid = json !== undefined && parseJson(json) !== undefined;
  return isValid ? { calls: [{ type: "call", name, arguments: json }], end } : { end };
}

/** A block that cannot be read, up to the first of `closer` from `start`. */
export function brokenUntil(closer: string, text: string, start: number): Block {
  const at = text.indexOf(closer, start);
  return { end: at === -1 ? text.length : at + closer.length };
}
