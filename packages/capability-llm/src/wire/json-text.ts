import { isRecord, type Json, parseJson } from "@agent/contracts";

/** Vendors refuse half of an emoji, which JSON would carry as an escape. */
export function wellFormedJson(value: unknown): string {
  const text = JSON.stringify(value);
  if (!text.includes("\\ud")) return text;
  return JSON.stringify(value, (_key, inner: unknown) => (typeof inner === "string" ? inner.toWellFormed() : inner));
}

/** A request's body. `lists` holds items that are already JSON, so that a long history is not serialised again. */
export function bodyText(
  fields: Record<string, unknown>,
  extraParams: Record<string, Json> | undefined,
  lists: Record<string, readonly string[]>,
): string {
  const all = extraParams ? merged(fields, extraParams) : fields;
  let tail = "";
  for (const [name, ours] of Object.entries(lists)) {
    const extra = all[name];
    const items = Array.isArray(extra) ? [...ours, ...extra.map(wellFormedJson)] : ours;
    all[name] = undefined;
    // Adding strings only links them, where `join` would copy the whole history once more.
    if (items.length > 0) tail += `,"${name}":[${items.reduce((list, item) => `${list},${item}`)}]`;
  }
  const head = wellFormedJson(all).slice(0, -1);
  return `${head}${head === "{" ? tail.slice(1) : tail}}`;
}

export function merged(ours: Record<string, unknown>, theirs: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(theirs).map(([name, value]) => {
    const base = ours[name];
    // Objects that name different types are alternatives, not halves of one thing.
    const isPart = isRecord(base) && isRecord(value) && (value.type === undefined || base.type === undefined);
    return [name, isPart ? merged(base, value) : value];
  });
  return { ...ours, ...Object.fromEntries(entries) };
}

const stringsAndNumbers = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const keptNumber = /"\\u0000number:([\d.eE+-]+)"/g;

/** `JSON.parse` would round or respell a number in arguments that come as an object. This keeps it for `argumentsText`. */
export function parseChunk(text: string): unknown {
  if (!/"(?:(?:args|input|arguments)":\s*\{\s*"|numberValue")/.test(text)) return JSON.parse(text);
  const isKept = (token: string): boolean => !token.startsWith('"') && String(Number(token)) !== token;
  return JSON.parse(text.replace(stringsAndNumbers, (token) => (isKept(token) ? `"\\u0000number:${token}"` : token)));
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

/** Servers parse the arguments in a history, and would refuse every later request over one bad call. */
export function argumentsObject(text: string): Record<string, unknown> {
  const value = parseJson(text);
  return isRecord(value) ? value : {};
}

/** The same, as the text that the model wrote if that is an object. */
export function argumentsJson(text: string): string {
  return isRecord(parseJson(text)) ? text : "{}";
}

/** For reading what a server sent, where anything may be missing or of another type. */
export function record(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

export function records(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

export function word(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}
