import { isRecord, type JsonSchema, mapSubschemas } from "@agent/contracts";
import { record, records } from "../loose-json.ts";
import { asObject } from "./as-object.ts";
import { intersection, keeping, requiredBy, withoutAllOfAndConst } from "./keywords.ts";

// Moonshot checks schemas with its own validator, github.com/MoonshotAI/walle. What every version of that accepts is
// a node of one type with that type's keywords, an `anyOf` with nothing but a description beside it, or a reference.

const keywordsByType: Record<string, RegExp> = {
  object: /^(properties|required|additionalProperties)$/,
  array: /^(items|m(in|ax)Items)$/,
  string: /^(pattern|m(in|ax)Length)$/,
  number: /^m(in|ax)imum$/,
  integer: /^m(in|ax)imum$/,
};

/** Moonshot's limits. That on bytes is 120,000, as Go writes JSON, which escapes more characters than we do. */
const limits = { bytes: 100_000, keys: 3_000, depth: 30, enum: 1_000, anyOf: 500 };

/** A portable schema in Moonshot's subset. One that is too large loses its deepest levels. */
export function moonshotSchema(portable: JsonSchema): JsonSchema {
  const whole = narrowed(portable);
  const { $defs: _, ...root } = whole;
  let schema = whole;
  for (let depth = limits.depth; depth >= 0 && !isWithinLimits(schema); depth--) schema = cutBelow(root, depth);
  return { ...schema, properties: schema.properties ?? {} };
}

function narrowed(given: JsonSchema): JsonSchema {
  const { oneOf, ...node } = withoutAllOfAndConst(given);
  const { anyOf = oneOf, description, title, ...shared } = node;
  const options = records(anyOf);
  if (options.length === 0) return byType(node);
  if (options.length > limits.anyOf || !isCheapToCopy(shared)) {
    return byType(shared.properties ? asObject({ ...node, anyOf }, {}) : { description, ...shared });
  }
  const withShared = (option: JsonSchema): JsonSchema => (option.$ref ? option : intersection([shared, option]));
  return { description, anyOf: options.map((option) => narrowed(withShared(withoutAllOfAndConst(option)))) };
}

/** Copying keywords that hold another union into each alternative would multiply the size at each level. */
function isCheapToCopy(shared: JsonSchema): boolean {
  const text = JSON.stringify(shared);
  return text.length <= 2_000 && !/"(any|one)Of":/.test(text);
}

/** A node that is no union, as one alternative for each type that it allows. */
function byType(node: JsonSchema): JsonSchema {
  if (node.$ref) return node;
  const types = typesOf(node);
  if (types.length < 2) return ofType(node, types[0]);
  const { description, ...rest } = node;
  return { description, anyOf: types.map((type) => ofType(rest, type)) };
}

function typesOf(node: JsonSchema): string[] {
  const values = Array.isArray(node.enum) ? node.enum : undefined;
  if (node.type !== undefined) {
    const stated = [node.type].flat().map(String);
    const used = stated.filter((type) => values?.some((value) => isOfType(value, type)));
    return used.length > 0 ? used : stated;
  }
  if (values) return [...new Set(values.map(typeOf))];
  const implies = (type: string): boolean => Object.keys(node).some((keyword) => keywordsByType[type]?.test(keyword));
  return ["object", "array", "string", "number"].filter(implies);
}

function ofType(node: JsonSchema, type: string | undefined): JsonSchema {
  const isOwn = (keyword: string): boolean => keywordsByType[type ?? ""]?.test(keyword) ?? false;
  const isOthers = (keyword: string): boolean =>
    !isOwn(keyword) && Object.values(keywordsByType).some((keywords) => keywords.test(keyword));
  const values = Array.isArray(node.enum) ? node.enum.filter((value) => isOfType(value, type)) : [];
  const undeclared = requiredBy(node).filter((key) => !Object.hasOwn(record(node.properties), key));
  const entries = Object.entries({
    ...node,
    type,
    enum: values.length > 0 ? values : undefined,
    ...(type === "array" && { items: node.items ?? {} }),
    ...(undeclared.length > 0 && {
      properties: { ...record(node.properties), ...Object.fromEntries(undeclared.map((key) => [key, {}])) },
    }),
  });
  const kept = keeping(Object.fromEntries(entries.filter(([keyword]) => !isOthers(keyword))), (keyword) =>
    keyword === "enum"
      ? values.length <= limits.enum && type !== "object" && type !== "array"
      : isOwn(keyword) || /^(type|title|description|\$defs)$/.test(keyword),
  );
  return mapSubschemas(kept, narrowed);
}

function typeOf(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}

function isOfType(value: unknown, type: string | undefined): boolean {
  return type === "integer" ? Number.isInteger(value) : type === typeOf(value);
}

function isWithinLimits(schema: JsonSchema): boolean {
  let [keys, deepest] = [0, 0];
  const measure = (node: JsonSchema, depth: number): JsonSchema => {
    keys += Object.keys(record(node.properties)).length;
    deepest = Math.max(deepest, depth);
    return mapSubschemas(node, (inner) => measure(inner, isRecord(node.properties) ? depth + 1 : depth));
  };
  const bytes = Buffer.byteLength(JSON.stringify(measure(schema, 0)));
  return bytes <= limits.bytes && keys <= limits.keys && deepest <= limits.depth;
}

/** The schema without references, and with only the type of each node that is `depth` levels down. */
function cutBelow(schema: JsonSchema, depth: number): JsonSchema {
  if (depth > 0 && !schema.$ref) return mapSubschemas(schema, (inner) => cutBelow(inner, depth - 1));
  return { type: schema.type, ...(schema.type === "array" && { items: {} }) };
}
