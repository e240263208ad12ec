import type { JsonSchema } from "@agent/contracts";
import { record, records } from "../loose-json.ts";

// Small operations on the keywords of one schema node, which every conversion shares.

export function requiredBy({ required }: JsonSchema): string[] {
  return Array.isArray(required) ? required : [];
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

/** The schema with a remark added to its description. */
export function withNote(schema: JsonSchema, note: string): JsonSchema {
  return { ...schema, description: schema.description ? `${schema.description} ${note}` : note };
}

/**
 * The schema with only the keywords that a vendor accepts. The others are written into the description, so that the
 * model still sees them.
 */
export function keeping(schema: JsonSchema, accepts: (keyword: string, value: unknown) => boolean): JsonSchema {
  const entries = Object.entries(schema).filter(([, value]) => value !== undefined);
  const kept = Object.fromEntries(entries.filter(([keyword, value]) => accepts(keyword, value)));
  const notes = entries.flatMap(([key, value]) =>
    Object.hasOwn(kept, key) ? [] : `(${key}: ${JSON.stringify(value)})`,
  );
  return notes.length > 0 ? withNote(kept, notes.join(" ")) : kept;
}

/** One schema node with its `allOf` merged into it, and its `const` as an `enum`. Few vendors know those two. */
export function withoutAllOfAndConst({ allOf, const: only, ...own }: JsonSchema): JsonSchema {
  const schema = only === undefined ? own : { ...own, enum: [only] };
  const parts = records(allOf).map(withoutAllOfAndConst);
  if (parts.length === 0) return schema;
  // Nothing may stand beside a reference, so one is kept only where the other parts declare no fields.
  const { $ref, ...merged } = intersection([...parts, schema]);
  return $ref === undefined || merged.properties ? merged : { $ref };
}
