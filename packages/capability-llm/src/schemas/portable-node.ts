import { isRecord, type JsonSchema } from "@agent/contracts";
import { record } from "../loose-json.ts";
import { keeping } from "./keywords.ts";

/**
 * One schema node in the 2020-12 dialect, without the forms of it that some vendor refuses. Its subschemas are not
 * rewritten, and its reference, identifiers and definitions are left out.
 */
export function portableNode(schema: JsonSchema): JsonSchema {
  const entries = Object.entries(modernised(schema))
    .filter(([keyword]) => !/^(\$|(id|definitions|contentSchema)$)/.test(keyword))
    .map(([keyword, value]) => [keyword, withoutBooleans(keyword, value)]);
  const node: JsonSchema = Object.fromEntries(entries);
  const kept = keeping(node, isAccepted);
  // Keys that matched a pattern which is gone must not count as additional ones.
  return node.patternProperties && !kept.patternProperties ? { ...kept, additionalProperties: true } : kept;
}

/** Translates the keywords of older drafts and of OpenAPI, and adds the `items` that vendors require of every array. */
function modernised({ nullable, additionalItems, dependencies, ...schema }: JsonSchema): JsonSchema {
  const types = [schema.type].flat();
  const dependents = Object.entries(record(dependencies));
  const lists = dependents.filter(([, value]) => Array.isArray(value));
  const schemas = dependents.filter(([, value]) => !Array.isArray(value));
  return {
    ...schema,
    ...(nullable === true && schema.type !== undefined && { type: [...new Set([...types, "null"])] }),
    ...(Array.isArray(schema.items) && { prefixItems: schema.items }),
    ...((types.includes("array") || "items" in schema) &&
      !isRecord(schema.items) && { items: record(additionalItems) }),
    ...(schema.exclusiveMinimum === true && { exclusiveMinimum: schema.minimum, minimum: undefined }),
    ...(schema.exclusiveMaximum === true && { exclusiveMaximum: schema.maximum, maximum: undefined }),
    ...(lists.length > 0 && { dependentRequired: Object.fromEntries(lists) }),
    ...(schemas.length > 0 && { dependentSchemas: Object.fromEntries(schemas) }),
  };
}

/** The keyword's value, with the schemas `true` and `false` in it written as objects. */
function withoutBooleans(keyword: string, value: unknown): unknown {
  const asSchema = (inner: unknown): unknown => (inner === true ? {} : inner === false ? { not: {} } : inner);
  if (/^((any|one|all)Of|prefixItems)$/.test(keyword) && Array.isArray(value)) return value.map(asSchema);
  if (!/^(properties|patternProperties|dependentSchemas)$/.test(keyword)) return value;
  return Object.fromEntries(Object.entries(record(value)).map(([key, inner]) => [key, asSchema(inner)]));
}

function isAccepted(keyword: string, value: unknown): boolean {
  if (keyword === "pattern") return isPlainPattern(String(value));
  if (keyword === "patternProperties") return Object.keys(record(value)).every(isPlainPattern);
  if (/^(enum|(any|one|all)Of|prefixItems)$/.test(keyword)) return Array.isArray(value) && value.length > 0;
  if (/^(required|examples)$/.test(keyword)) return Array.isArray(value);
  if (/^(title|description|format)$/.test(keyword)) return typeof value === "string";
  return !/^(exclusiveM|m)(in|ax)(imum|Length|Items|Properties)$/.test(keyword) || typeof value === "number";
}

/**
 * Whether a regular expression has only what the vendors' engines share. They lack JavaScript's lookaround, back
 * references, named groups, Unicode properties and some of its escapes.
 */
function isPlainPattern(pattern: string): boolean {
  const withoutPlainEscapes = pattern.replace(/\\(?:[^a-zA-Z\d]|[bBdDsSwWfnrtvx]|u(?!\{))/g, "_");
  if (/\\|\[\^?\]/.test(withoutPlainEscapes)) return false;
  return !/\(\?(?!:)/.test(withoutPlainEscapes.replace(/\[[^\]]*\]?/g, "_"));
}
