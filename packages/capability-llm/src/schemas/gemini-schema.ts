import { type JsonSchema, mapSubschemas } from "@agent/contracts";
import { records } from "../loose-json.ts";
import { intersection, portableSchema } from "./portable-schema.ts";

const honoured =
  /^(\$defs|\$ref|type|format|title|description|enum|items|prefixItems|m(in|ax)Items|m(in|ax)imum|(any|one)Of|properties|additionalProperties|required)$/;

/**
 * The schema with only the keywords that Gemini supports. The others are written into the description, so that the
 * model still sees them.
 */
export function geminiSchema(schema: JsonSchema): JsonSchema {
  return narrowed(portableSchema(schema));
}

function narrowed({ allOf, const: only, ...given }: JsonSchema): JsonSchema {
  const parts = records(allOf).filter((part) => part.$ref === undefined);
  if (parts.length > 0) return narrowed(intersection([...parts, { ...given, const: only }]));
  const kept: [string, unknown][] = [];
  const notes = typeof given.description === "string" ? [given.description] : [];
  for (const [keyword, value] of Object.entries(only === undefined ? given : { ...given, enum: [only] })) {
    const isOddEnum = keyword === "enum" && [value].flat().some((option) => !/string|number/.test(typeof option));
    if (honoured.test(keyword) && !isOddEnum) kept.push([keyword, value]);
    else notes.push(`(${keyword}: ${JSON.stringify(value)})`);
  }
  if (notes.length > 0) kept.push(["description", notes.join(" ")]);
  return mapSubschemas(Object.fromEntries(kept), narrowed);
}
