import { isPlainObject } from "./json.ts";

const maxDepth = 100;
/** Shared objects can make the number of paths exponential, so the search gives up after this many. */
const maxObjects = 1_000_000;

/**
 * The JSON of a value that holds nothing but JSON's own types and dates, at little more than the cost of
 * `JSON.stringify`. Undefined for any other value, and for one with an object for which `isSpecial` holds. Never throws.
 */
export function plainJsonText(root: unknown, isSpecial?: (value: object) => unknown): string | undefined {
  const holders: object[] = [];
  let objects = 0;

  function isPlain(value: unknown): boolean {
    if (typeof value === "string" || typeof value === "boolean" || value === null || value === undefined) return true;
    if (typeof value !== "object") return Number.isFinite(value);
    if (value instanceof Date) return !Number.isNaN(value.getTime());
    if (++objects > maxObjects || holders.length >= maxDepth || holders.includes(value) || "toJSON" in value)
      return false;
    holders.push(value);
    const result = Array.isArray(value) ? value.every(isPlain) : isPlainObject(value) && hasPlainFields(value);
    holders.pop();
    return result;
  }

  function hasPlainFields(value: object): boolean {
    const fields = Object.values(value);
    // An object with no fields may keep its data under symbols.
    if (fields.length === 0) return Object.getOwnPropertySymbols(value).length === 0;
    return !isSpecial?.(value) && fields.every(isPlain);
  }

  try {
    return isPlain(root) ? JSON.stringify(root) : undefined;
  } catch {
    // A getter threw.
    return undefined;
  }
}
