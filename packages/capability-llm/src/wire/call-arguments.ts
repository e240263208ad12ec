import { isRecord, type Json, jsonSize, parseJson } from "@agent/contracts";
import { record } from "../loose-json.ts";

const stringsAndNumbers = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const keptNumber = /"\\u0000number:([\d.eE+-]+)"/g;

/** Far more than any vendor sends. Deeper JSON can be parsed but not written again, and more could fill the heap. */
const limits = { depth: 256, containers: 500_000, values: 2_000_000 };

function isPastLimits(text: string): boolean {
  return text.length > 2 * limits.depth && jsonSize(text, limits).over !== undefined;
}

/**
 * Parses one chunk of a response. Where a call's arguments come as an object, `JSON.parse` would round or respell their
 * numbers. Such numbers are kept as marked strings, which `argumentsText` turns back into their original digits.
 * Gives undefined for text that is not JSON, or is past the limits.
 */
export function parseChunk(text: string): Json | undefined {
  if (isPastLimits(text)) return undefined;
  if (!/"(?:(?:args|input|arguments)":\s*\{\s*"|numberValue")/.test(text)) return parseJson(text);
  const isKept = (token: string): boolean => !token.startsWith('"') && String(Number(token)) !== token;
  return parseJson(text.replace(stringsAndNumbers, (token) => (isKept(token) ? `"\\u0000number:${token}"` : token)));
}

/** A call's arguments as text, whichever way the server sent them. */
export function argumentsText(given: unknown): string {
  if (typeof given === "string") return given;
  return given === undefined || given === null ? "" : JSON.stringify(given).replace(keptNumber, "$1");
}

/** A copy of part of a chunk, in which the numbers that `parseChunk` kept are numbers again. */
export function plainJson(value: object): Json {
  return JSON.parse(argumentsText(value)) as Json;
}

/**
 * An earlier call's arguments as an object, or an empty one if they are not valid. Servers parse the arguments in a
 * history, so one bad call would make them refuse every later request.
 */
export function argumentsObject(text: string): Record<string, unknown> {
  return isPastLimits(text) ? {} : record(parseJson(text));
}

/** Like `argumentsObject`, but as text: exactly what the model wrote if that is a JSON object, or else `{}`. */
export function argumentsJson(text: string): string {
  return !isPastLimits(text) && isRecord(parseJson(text)) ? text : "{}";
}
