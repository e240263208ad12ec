export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** A JSON Schema document. */
export type JsonSchema = { readonly [keyword: string]: unknown };

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether a value is an object that no class made. It may come from another realm, as in a test runner's sandbox. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (!isRecord(value)) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** The name of a value's class, such as `Map`, for a message. */
export function typeNameOf(value: unknown): string {
  return Object(value).constructor?.name || "Object";
}

/** Whether JSON can hold the value without loss. A field that is undefined counts as absent. */
export function isJson(value: unknown): value is Json {
  if (Array.isArray(value) || isPlainObject(value)) {
    return Object.values(value).every((item) => item === undefined || isJson(item));
  }
  return value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
}

export function isSameJson(a: unknown, b: unknown): boolean {
  return canonicalJson(a) === canonicalJson(b);
}

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, inner: unknown) =>
    isRecord(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );
}

/** Like `JSON.parse`, but gives undefined for text that is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

/** What `JSON.parse(JSON.stringify(value))` gives, at a fraction of the cost for a small object. */
export function copyJson<T>(value: T): T {
  if (typeof value === "string" || typeof value === "boolean" || value === null) return value;
  if (typeof value === "number") return (Number.isFinite(value) ? value + 0 : null) as T;
  if (Array.isArray(value)) return [...value].map((item) => copyJson(item) ?? null) as T;
  if (!isPlain(value)) return parseJson(JSON.stringify(value)) as T;
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(value)) {
    const item = value[key] === undefined ? undefined : copyJson(value[key]);
    if (item !== undefined) copy[key] = item;
  }
  return copy as T;
}

/**
 * Whether an object can be copied key by key. One with a `__proto__` key cannot, since assigning that sets the
 * prototype.
 */
function isPlain(value: unknown): value is Record<string, unknown> {
  if (!isRecord(value) || Object.getPrototypeOf(value) !== Object.prototype) return false;
  return !Object.hasOwn(value, "__proto__") && value.toJSON === undefined;
}

/** A copy with `change` applied to every string and key, at any depth. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as T;
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapStrings(item, change)])) as T;
}
