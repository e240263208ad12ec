import { messageOf } from "./error.ts";
import { isPlainObject, typeNameOf } from "./json.ts";
import { plainJsonText } from "./plain-json-text.ts";

const maxDepth = 1_000;
/**
 * How many times objects are written again because several others refer to them. The number of paths can be exponential
 * in the number of objects, and nearly always is when they refer to each other.
 */
const maxRepeats = { withCycles: 10_000, withoutCycles: 1_000_000 };

/** Stands in the place of an object that is inside itself. */
export const circularNote = "[Circular]";

/** A value as the model reads it: a string or the text in bytes as it is, anything else as JSON. Never throws. */
export function outputText(output: unknown): string {
  if (typeof output === "string") return output;
  const plain = plainJsonText(output);
  if (plain !== undefined) return plain;
  const form = jsonForm(output);
  return typeof form === "string" && bytesOf(output) ? form : (JSON.stringify(form) ?? "null");
}

/**
 * Gives the form of an object that the caller knows better, or undefined. `nest` gives a function that converts the
 * object's content, and that may be called later. `usual` gives the form that the object would otherwise have.
 */
export type SpecialForm = (value: object, nest: () => (content: unknown) => unknown, usual: () => unknown) => unknown;

/** The objects that a value is inside of. */
type Holders = Set<object>;

/**
 * A copy that `JSON.stringify` writes without throwing or losing data. What JSON has no form for becomes a note in
 * brackets. Plain JSON is copied as it is. Never throws.
 */
export function jsonForm(root: unknown, special?: SpecialForm): unknown {
  const seen = new Set<object>();
  let repeats = 0;
  let repeatLimit = maxRepeats.withoutCycles;

  /** `read` is called here, because a getter may throw. */
  function convert(read: () => unknown, holders: Holders): unknown {
    try {
      const value = read();
      return typeof value === "object" && value !== null ? convertObject(value, holders) : primitiveForm(value);
    } catch (error) {
      return unreadable(error);
    }
  }

  function convertObject(value: object, holders: Holders): unknown {
    if (holders.has(value)) {
      repeatLimit = maxRepeats.withCycles;
      return circularNote;
    }
    if (holders.size >= maxDepth) return "[Nested too deeply]";
    if (seen.has(value) && ++repeats > repeatLimit) return "[Shown earlier]";
    seen.add(value);
    holders.add(value);
    const nest = () => {
      const here = new Set(holders);
      return (content: unknown) => convert(() => content, here);
    };
    const usual = () => contentForm(value, holders);
    try {
      return special?.(value, nest, usual) ?? usual();
    } finally {
      holders.delete(value);
    }
  }

  function contentForm(value: object, holders: Holders): unknown {
    const simpler = simplified(value);
    if (simpler !== value) return convert(() => simpler, holders);
    if (Array.isArray(value)) return value.map((item) => convert(() => item, holders));
    const own = Object.keys(value);
    const fields = fieldsForm(value, own.length > 0 ? own : otherKeys(value), holders);
    if (Object.keys(fields).length > 0 || isPlainObject(value)) return fields;
    const text = String(value);
    return text.startsWith("[object ") ? `[${typeNameOf(value)}, whose content cannot be shown]` : text;
  }

  function fieldsForm(value: object, keys: PropertyKey[], holders: Holders): object {
    const entries = keys.map((key) => [String(key), convert(() => fieldOf(value, key), holders)]);
    return Object.fromEntries(entries.filter(([, form]) => form !== undefined));
  }

  return convert(() => root, new Set());
}

/** The note that stands for a value whose reading threw. */
export function unreadable(error: unknown): string {
  return `[It could not be read: ${messageOf(error)}]`;
}

/** The bytes of a buffer, or of a view of one whose elements are single bytes. */
export function bytesOf(value: unknown): Uint8Array | undefined {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (!ArrayBuffer.isView(value) || Object(value).BYTES_PER_ELEMENT > 1) return undefined;
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}

function primitiveForm(value: unknown): unknown {
  if (typeof value === "function") return `[Function ${value.name}]`;
  const hasNoJson = typeof value === "number" ? !Number.isFinite(value) : /bigint|symbol/.test(typeof value);
  return hasNoJson ? String(value) : value;
}

/** An object's methods are not its data. */
function fieldOf(value: object, key: PropertyKey): unknown {
  const field: unknown = Reflect.get(value, key);
  return typeof field === "function" ? undefined : field;
}

/** The same data as a primitive, an array or a plain object. For any other object it is that object. */
function simplified(value: object): unknown {
  const bytes = bytesOf(value);
  if (bytes) return textIn(bytes) ?? `[${typeNameOf(value)}: ${bytes.length} bytes that are not text]`;
  if (value instanceof Date) return value.toJSON() ?? String(value);
  if ("toJSON" in value && typeof value.toJSON === "function") {
    const json: unknown = value.toJSON();
    // A copy of the object has its `toJSON` too, which must not be called again.
    return isPlainObject(json) && json.toJSON ? { ...json, toJSON: undefined } : json;
  }
  if (Array.isArray(value) || isPlainObject(value)) return value;
  if (value instanceof RegExp) return String(value);
  if (value instanceof Error) {
    const { name: _, message, cause, errors, ...fields } = value as AggregateError;
    return { error: message, ...fields, cause, errors };
  }
  if (value instanceof Map) {
    const hasNames = [...value.keys()].every((key) => Object(key) !== key);
    const fields = hasNames && Object.fromEntries(value);
    return fields && Object.keys(fields).length === value.size ? fields : [...value];
  }
  // Other iterables are left alone, since reading one may use it up, or never end.
  if (value instanceof Set || ArrayBuffer.isView(value)) return [...(value as Iterable<unknown>)];
  return [Number, String, Boolean, BigInt].some((box) => value instanceof box) ? value.valueOf() : value;
}

function textIn(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    // biome-ignore lint/suspicious/noControlCharactersInRegex: text has no control characters but white space and escapes.
    return /[\0-\x08\x0e-\x1a\x1c-\x1f]/.test(text) ? undefined : text;
  } catch {
    return undefined;
  }
}

/**
 * The keys of data that `Object.keys` misses: a plain object's symbols, and what `Object.create` inherits from one.
 * A class's getters are not among them. They may give private state, or do something when they are read.
 */
function otherKeys(value: object): PropertyKey[] {
  if (isPlainObject(value))
    return Object.getOwnPropertySymbols(value).filter((key) => Object.prototype.propertyIsEnumerable.call(value, key));
  const prototype = Object.getPrototypeOf(value);
  return Object.hasOwn(prototype, "constructor") ? [] : Object.keys(prototype);
}
