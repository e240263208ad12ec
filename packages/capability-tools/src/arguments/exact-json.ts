import type { Json } from "@agent/contracts";

const maxDepth = 64;
const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|[[\]{}]/g;

/**
 * `JSON.parse` that throws rather than round a large number. It adds to `respelled` each number that was not written as
 * JavaScript would write it (`1.10`, `1e3`), because such a number cannot be turned back into the same text.
 */
export function parseExact(text: string, respelled = new Set<number>()): Json {
  const value = JSON.parse(text) as Json;
  let depth = 0;
  for (const token of text.match(tokens) ?? []) {
    if (token === "[" || token === "{") depth++;
    else if (token === "]" || token === "}") depth--;
    else if (!token.startsWith('"')) {
      const number = Number(token);
      if (Math.abs(number) > Number.MAX_SAFE_INTEGER && !isExactNumber(token)) {
        throw new SyntaxError(`the number ${token.slice(0, 40)} is too large to be read exactly; send it as a string`);
      }
      if (String(number) !== token) respelled.add(number);
    }
    if (depth > maxDepth) throw new SyntaxError(`it is nested more than ${maxDepth} deep`);
  }
  return value;
}

/** Whether `text` is a JSON number whose every digit survives being read. */
export function isExactNumber(text: string): boolean {
  if (text.length > 400 || !/^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/.test(text)) return false;
  const number = Number(text);
  return Number.isFinite(number) && significantDigits(text) === significantDigits(String(number));
}

function significantDigits(text: string): string {
  return text.replace(/[eE].*|[-.]/g, "").replace(/^0+|0+$/g, "");
}
