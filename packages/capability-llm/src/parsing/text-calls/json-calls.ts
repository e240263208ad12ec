import { isRecord, parseJson } from "@agent/contracts";
import { afterSpace, itemTexts, jsonEnd, memberTexts } from "../json-spans.ts";
import { type Block, matchAt, type TextCall } from "./block.ts";

export const nameKeys = ["name", "tool", "tool_name", "function", "action"];
export const argumentKeys = ["arguments", "parameters", "args", "input", "tool_input", "action_input"];

const openingFence = /```(?:json|tool_calls?|tool_code)?\s*(?=[[{])/iy;
const closingFence = /```/y;

/**
 * Reads the JSON that starts at `start`, bare or in a code fence. The result has no `json` if the value or its fence
 * never closes.
 */
export function readJson(text: string, start: number): { json?: string; end: number } | undefined {
  const fence = matchAt(openingFence, text, start);
  const from = fence?.end ?? afterSpace(text, start);
  if (!matchAt(/\{|\[\s*\{/y, text, from)) return undefined;
  const to = jsonEnd(text, from);
  if (to === -1) return { end: text.length };
  const end = fence ? matchAt(closingFence, text, to)?.end : to;
  return end === undefined ? { end: to } : { json: text.slice(from, to), end };
}

/** The JSON, if it is all that the text holds. */
export function wholeJson(text: string): string | undefined {
  const { json, end = 0 } = readJson(text, 0) ?? {};
  const isWhole = json !== undefined && afterSpace(text, end) === text.length;
  return isWhole && parseJson(json) !== undefined ? json : undefined;
}

/**
 * Reads one call written as JSON, or a list of them. `needsArguments` is for JSON outside call tags, where an object
 * with only a name could be anything.
 */
export function readJsonCalls(text: string, start: number, { needsArguments = false } = {}): Block | undefined {
  const found = readJson(text, start);
  if (found?.json === undefined || parseJson(found.json) === undefined) return found && { end: found.end };
  const members = found.json.startsWith("{") ? memberTexts(found.json) : undefined;
  const list = members ? members.get("tool_calls") : found.json;
  const calls = (list?.startsWith("[") ? itemTexts(list) : [found.json]).map((json) => callIn(json, needsArguments));
  return { calls: calls.every((call) => call !== undefined) ? calls : undefined, end: found.end };
}

function callIn(json: string, needsArguments: boolean): TextCall | undefined {
  if (!json.startsWith("{")) return undefined;
  let members = memberTexts(json);
  const inner = members.get("function");
  if (inner?.startsWith("{")) members = memberTexts(inner);
  const nameKey = nameKeys.find((key) => members.has(key));
  const argumentsKey = argumentKeys.find((key) => members.has(key));
  const name = parseJson(members.get(nameKey ?? "") ?? "");
  const given = members.get(argumentsKey ?? "");
  if (typeof name !== "string" || (given === undefined && needsArguments)) return undefined;
  // An object with other members is not a call. They may be misplaced arguments, or show that it is a tool's
  // definition.
  const isStray = (key: string): boolean => key !== nameKey && key !== argumentsKey && !/^(id|type|index)$/.test(key);
  if (given === undefined ? members.size > 1 : [...members.keys()].some(isStray)) return undefined;
  // Some models write the arguments as a string that holds JSON, as OpenAI's API does.
  const inString = given?.startsWith('"') ? (parseJson(given) as string) : "";
  return { type: "call", name, arguments: inString && isRecord(parseJson(inString)) ? inString : (given ?? "{}") };
}
