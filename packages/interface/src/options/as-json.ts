import { getHeapStatistics } from "node:v8";
import { BelayError, type Json, messageOf } from "@agent/contracts";

export const longestInput = 20_000_000;
const deepestNesting = 64;
/** About how much heap a value, and an object or a list, take with the copies that storing them makes. */
const [valueBytes, containerBytes] = [24, 256];

/**
 * Copies a value as the journal will give it back. Throws `invalid_input` for what JSON would silently lose, and for a
 * value so large that storing it would run out of memory.
 */
export function asJson(value: unknown, subject: string, heapBytes = heapLimit()): Json {
  /** The objects and lists that hold the value being written, outermost first. */
  const holders: unknown[] = [];
  let bytes = 0;
  function exact(this: unknown, key: string, inner: unknown): unknown {
    const lost = lostKind(inner);
    if (lost) throw new TypeError(`${key === "" ? "it" : `"${key}"`} has no JSON form (${lost})`);
    while (holders.length > 0 && holders.at(-1) !== this) holders.pop();
    if (holders.length >= deepestNesting) throw new TypeError(`it is nested more than ${deepestNesting} deep`);
    const isContainer = typeof inner === "object" && inner !== null;
    if (isContainer) holders.push(inner);
    bytes += isContainer ? containerBytes : valueBytes;
    if (bytes > heapBytes) throw new RangeError("too many values");
    return inner;
  }
  let text: string;
  try {
    text = typeof value === "string" ? value : JSON.stringify(value, exact);
    if (text === undefined) throw new TypeError("it has no JSON form");
  } catch (cause) {
    if (bytes > heapBytes) {
      const message = `${subject} has more values than fit in this process's memory. Give a tool that reads it in pieces, or raise --max-old-space-size.`;
      throw new BelayError("invalid_input", message);
    }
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

let knownHeapLimit: number | undefined;

function heapLimit(): number {
  knownHeapLimit ??= getHeapStatistics().heap_size_limit;
  return knownHeapLimit;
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
