import { BelayError, type Json, messageOf } from "@agent/contracts";

export const longestInput = 20_000_000;
const deepestNesting = 64;

/** Copies a value as the journal will give it back. Throws `invalid_input` for what JSON would silently lose. */
export function asJson(value: unknown, subject: string): Json {
  const depths = new Map<unknown, number>();
  function exact(this: unknown, key: string, inner: unknown): unknown {
    const lost = lostKind(inner);
    if (lost) throw new TypeError(`${key === "" ? "it" : `"${key}"`} has no JSON form (${lost})`);
    const depth = (depths.get(this) ?? 0) + 1;
    if (depth > deepestNesting) throw new TypeError(`it is nested more than ${deepestNesting} deep`);
    if (typeof inner === "object") depths.set(inner, depth);
    return inner;
  }
  let text: string;
  try {
    text = typeof value === "string" ? value : JSON.stringify(value, exact);
  } catch (cause) {
    throw new BelayError("invalid_input", `${subject} must be plain JSON: ${messageOf(cause).split("\n")[0]}.`, {
      cause,
    });
  }
  if (text.length > longestInput) {
    throw new BelayError(
      "invalid_input",
      `${subject} is over 20 million characters. Give a tool that reads it in pieces.`,
    );
  }
  return typeof value === "string" ? value : (JSON.parse(text) as Json);
}

/** What the value is, if JSON would drop it or keep only an empty shell, as of a Map, a Promise or a Response. */
function lostKind(value: unknown): string | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? undefined : String(value);
  if (typeof value === "function" || typeof value === "symbol") return typeof value;
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  const isShell =
    value instanceof Map || value instanceof Set || (kind !== "Object" && Object.keys(value).length === 0);
  return isShell ? kind : undefined;
}
