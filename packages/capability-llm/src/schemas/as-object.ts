import { canonicalJson, type JsonSchema, referredTo } from "@agent/contracts";
import { record, records } from "../loose-json.ts";
import { intersection, requiredBy } from "./keywords.ts";

/**
 * The schema as a plain object, because vendors refuse a union at the root. It has the fields of every alternative, and
 * its description says which go together.
 */
export function asObject(schema: JsonSchema, definitions: JsonSchema, open: readonly unknown[] = []): JsonSchema {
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
