import { isRecord, type JsonSchema, mapSubschemas } from "@agent/contracts";
import { record, records } from "../loose-json.ts";
import { intersection, requiredBy } from "./keywords.ts";

/**
 * What a vendor's constrained decoding accepts. Keywords outside `keywords` are dropped, and validation checks them
 * once the answer has come.
 */
export type StrictRules = {
  keywords: RegExp;
  /** Every field must be required, so an optional one becomes nullable. */
  requiresAll: boolean;
  recursion: boolean;
  /** The most optional fields and unions, counted together, that a schema may have. */
  maxChoices: number;
};

const structure = String.raw`\$defs|\$ref|type|title|description|enum|const|items|anyOf|properties|required|format`;
const formats = /^(date-time|time|date|duration|email|hostname|ipv4|ipv6|uuid)$/;
const maxDepth = 10;

export const openAiRules: StrictRules = {
  keywords: new RegExp(`^(${structure}|m(in|ax)(imum|Items)|exclusiveM(in|ax)imum|multipleOf)$`),
  requiresAll: true,
  recursion: true,
  maxChoices: Infinity,
};

export const anthropicRules: StrictRules = {
  keywords: new RegExp(`^(${structure})$`),
  requiresAll: false,
  recursion: false,
  maxChoices: 16,
};

/**
 * A portable schema in a vendor's strict form. Undefined if that form would forbid valid answers, as it would for an object
 * with arbitrary keys.
 */
export function strictSchema(portable: JsonSchema, rules: StrictRules): JsonSchema | undefined {
  let fits = true;
  let choices = 0;

  function visit(given: JsonSchema, depth: number): JsonSchema {
    const { allOf, oneOf, ...own } = given;
    if (allOf) return visit(intersection([...records(allOf), oneOf ? { ...own, oneOf } : own]), depth);
    const schema: JsonSchema = { ...impliedType(own), ...own, ...(oneOf !== undefined && { anyOf: oneOf }) };
    const isObject = [schema.type].flat().includes("object");
    fits &&= depth <= maxDepth && isClosed(schema, isObject) && (rules.recursion || !schema.$ref);
    if (schema.anyOf || Array.isArray(schema.type)) choices++;

    const entries = Object.entries(schema).filter(
      ([keyword, value]) => rules.keywords.test(keyword) && (keyword !== "format" || formats.test(String(value))),
    );
    const kept = mapSubschemas(Object.fromEntries(entries), (inner) => visit(inner, depth + (schema.anyOf ? 0 : 1)));
    if (!isObject) return kept;

    const properties = { ...record(kept.properties) };
    const names = Object.keys(properties);
    const optional = names.filter((name) => !requiredBy(schema).includes(name));
    choices += optional.length;
    if (!rules.requiresAll) return { ...kept, additionalProperties: false };
    for (const name of optional) properties[name] = { anyOf: [properties[name], { type: "null" }] };
    return { ...kept, properties, required: names, additionalProperties: false };
  }

  const strict = visit(portable, 1);
  return fits && choices <= rules.maxChoices ? strict : undefined;
}

function impliedType(schema: JsonSchema): JsonSchema {
  if (schema.properties) return { type: "object" };
  const options = "const" in schema ? [schema.const] : Array.isArray(schema.enum) ? schema.enum : [];
  const types = [...new Set(options.map((option) => (option === null ? "null" : typeof option)))];
  return types.length === 0 ? {} : { type: types.length === 1 ? types[0] : types };
}

function isClosed(schema: JsonSchema, isObject: boolean): boolean {
  if (schema.$ref) return schema.type === undefined;
  if (schema.anyOf) return !isObject;
  if (!isObject) return schema.type !== undefined && !schema.prefixItems;
  const fields = record(schema.properties);
  const isOpen = schema.additionalProperties || schema.patternProperties;
  const isBlank = Object.keys(fields).length === 0 && schema.additionalProperties !== false;
  return (
    !isOpen && !isBlank && Object.values(fields).every(isRecord) && requiredBy(schema).every((name) => name in fields)
  );
}
