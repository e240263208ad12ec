import { type Json, parseJson } from "@agent/contracts";

const textOrScrubbedNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|[-+.\de]*(?:\[redacted\][-+.\de]*)+/g;

/** Reads a step's stored result. Scrubbing a secret out of a number leaves text that is no longer JSON. */
export function stepValue(text: string): Json | undefined {
  const value = parseJson(text);
  if (value !== undefined) return value;
  return parseJson(text.replace(textOrScrubbedNumber, (found) => (found.startsWith('"') ? found : '"[redacted]"')));
}
