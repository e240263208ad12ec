import { nonEmpty } from "../loose-json.ts";

type Holder = Record<string | number, unknown>;

/** The most steps in a path. Arguments that are nested far more deeply could not be written as text. */
const maxSteps = 256;

const step = /\.([^.[]+)|\[(\d+)\]|\[(?:'([^']*)'|"([^"]*)")\]/gy;

/**
 * Adds one streamed piece of a call's arguments, such as `{ jsonPath: "$.stops[0].city", stringValue: "Os" }`, to
 * `args`. Returns false if its path does not fit what is already there.
 */
export function addPartialArgument(args: Holder, piece: Record<string, unknown>): boolean {
  const path = nonEmpty(piece.jsonPath)?.replace(/^\$/, "") ?? "";
  const matches = [...path.matchAll(step)];
  if (matches.length === 0 || matches.length > maxSteps || matches.map(([text]) => text).join("") !== path)
    return false;
  const keys = matches.map(([, name, index, single, double]) =>
    index ? Number(index) : (name ?? single ?? double ?? ""),
  );

  let holder: unknown = args;
  for (const [at, key] of keys.entries()) {
    if (typeof holder !== "object" || holder === null) return false;
    if (Array.isArray(holder) ? typeof key !== "number" || key > holder.length : typeof key === "number") return false;
    const known = Object.hasOwn(holder, key) ? (holder as Holder)[key] : undefined;
    const next = keys[at + 1];
    const value = next === undefined ? leaf(piece, known) : (known ?? (typeof next === "number" ? [] : {}));
    // Defined rather than assigned, because the model chooses the names, and one may be `__proto__`.
    Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });
    holder = value;
  }
  return true;
}

function leaf(piece: Record<string, unknown>, known: unknown): unknown {
  if (typeof piece.stringValue === "string") return (typeof known === "string" ? known : "") + piece.stringValue;
  return piece.numberValue ?? piece.boolValue ?? ("nullValue" in piece ? null : known);
}
