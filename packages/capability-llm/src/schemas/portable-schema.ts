import { canonicalJson, isRecord, type JsonSchema, mapSubschemas, referredTo } from "@agent/contracts";
import { record, records } from "../loose-json.ts";

// Rewrites a JSON Schema into a form that every vendor accepts. The result may allow more than the original. That is
// safe, because arguments are validated against the original.

/** Inlining references can double a schema's size at each level, so it stops after this many nodes. */
const maxInlined = 1_000;

/** The schema with an object at its root, and with its references inlined unless they are recursive or too large. */
export function portableSchema(root: JsonSchema): JsonSchema {
  const names = new Map<JsonSchema, string>();
  let inlined = 0;

  function visit(schema: JsonSchema, open: readonly JsonSchema[]): JsonSchema {
    if (open.length > 1) inlined++;
    const { $ref, $defs, definitions, $schema, $id, $anchor, $comment, ...own } = schema;
    const rest = mapSubschemas(modernised(own), (inner) => visit(inner, open));
    const target = typeof $ref === "string" ? referredTo($ref, root) : undefined;
    if (!isRecord(target)) return rest;
    if (!open.includes(target) && inlined < maxInlined) return intersection([visit(target, [...open, target]), rest]);
    if (!names.has(target)) names.set(target, `shape${names.size + 1}`);
    // Vendors refuse other keywords beside a reference.
    return { $ref: `#/$defs/${names.get(target)}` };
  }

  const top = visit(root, [root]);
  const $defs: Record<string, JsonSchema> = {};
  for (const [target, name] of names) $defs[name] = visit(target, [target]);
  return { ...asObject(top, { $defs }), ...(names.size > 0 && { $defs }) };
}

/** One schema node in the 2020-12 dialect, with the `items` that vendors require of every array. */
function modernised({ nullable, additionalItems, ...schema }: JsonSchema): JsonSchema {
  const types = [schema.type].flat();
  return {
    ...schema,
    ...(nullable === true && schema.type !== undefined && { type: [...new Set([...types, "null"])] }),
    ...(Array.isArray(schema.items) && { prefixItems: schema.items }),
    ...(types.includes("array") && !isRecord(schema.items) && { items: record(additionalItems) }),
  };
}

/** One schema with the fields of all of these. Where they disagree, the last one wins. */
export function intersection(schemas: readonly JsonSchema[]): JsonSchema {
  const properties = Object.fromEntries(schemas.flatMap((schema) => Object.entries(record(schema.properties))));
  const required = [...new Set(schemas.flatMap(requiredBy))];
  return {
    ...Object.fromEntries(schemas.flatMap((schema) => Object.entries(schema))),
    ...(Object.keys(properties).length > 0 && { properties }),
    ...(required.length > 0 && { required }),
  };
}

/**
 * The schema as a plain object, because vendors refuse a union at the root. It has the fields of every alternative, and
 * its description says which go together.
 */
function asObject(schema: JsonSchema, definitions: JsonSchema, open: readonly unknown[] = []): JsonSchema {
  const { $ref, allOf, anyOf, oneOf, not, enum: _, const: __, ...own } = schema;
  const flat = (inner: JsonSchema): JsonSchema => asObject(inner, definitions, [...open, $ref]);
  const target = typeof $ref === "string" && !open.includes($ref) ? referredTo($ref, definitions) : undefined;
  const unions = [anyOf, oneOf].filter(Array.isArray).map((options) => union(records(options).map(flat)));
  const whole = intersection([...records([target]).map(flat), ...records(allOf).map(flat), ...unions, own]);
  const notes = [own.description, ...unions.map(({ description }) => description)].filter(Boolean);
  const description = notes.length > 1 ? { description: notes.join(" ") } : {};
  return { ...whole, type: "object", properties: whole.properties ?? {}, ...description };
}

function union(options: readonly JsonSchema[]): JsonSchema {
  const variants = new Map<string, Map<string, unknown>>();
  for (const [name, field] of options.flatMap((option) => Object.entries(record(option.properties)))) {
    variants.set(name, (variants.get(name) ?? new Map()).set(canonicalJson(field), field));
  }
  const properties = [...variants].map(([name, fields]) => {
    const all = [...fields.values()];
    return [name, all.length === 1 ? all[0] : { anyOf: all }];
  });
  return {
    description: `Give one of these sets of fields: ${options.map(fieldList).join(" or ")}.`,
    properties: Object.fromEntries(properties),
    ...(options[0] && {
      required: requiredBy(options[0]).filter((name) => options.every((option) => requiredBy(option).includes(name))),
    }),
  };
}

function fieldList(option: JsonSchema): string {
  const required = requiredBy(option);
  const fields = [...new Set([...Object.keys(record(option.properties)), ...required])].map((name) => {
    const tag = record(record(option.properties)[name]).const;
    return `${name}${required.includes(name) ? "" : "?"}${tag === undefined ? "" : `=${JSON.stringify(tag)}`}`;
  });
  return `{${fields.join(", ")}}`;
}

export function requiredBy({ required }: JsonSchema): string[] {
  return Array.isArray(required) ? required : [];
}
