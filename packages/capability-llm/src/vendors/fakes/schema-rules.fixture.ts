// What the vendors are documented or reported to refuse in a JSON Schema.
import { Ajv2020 } from "ajv/dist/2020.js";
import { demand } from "./server.fixture.ts";

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const byName = ["properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"];
const direct =
  "items prefixItems contains additionalProperties unevaluatedProperties unevaluatedItems propertyNames anyOf oneOf allOf not if then else";

/** Every schema in a schema, itself included. */
export function schemasIn(schema) {
  if (!isObject(schema)) return [];
  const inner = [
    ...byName.flatMap((keyword) => Object.values(schema[keyword] ?? {})),
    ...direct.split(" ").flatMap((keyword) => schema[keyword]),
  ];
  return [schema, ...inner.flatMap(schemasIn)];
}

const keysOf = ({ properties = {}, required = [] }) => [...Object.keys(properties), ...required];
const definitionOf = (root, reference) => root.$defs?.[reference.replace("#/$defs/", "")];

const metaSchema = new Ajv2020({ validateFormats: false });

export function checkSchema(root) {
  demand(root.type === "object" && root.properties, "a schema must be of an object with properties");
  for (const keyword of ["anyOf", "oneOf", "allOf", "enum", "const", "not", "$ref"])
    demand(!(keyword in root), `${keyword} at the root`);
  const isValid = metaSchema.validateSchema({ ...root, $schema: undefined });
  demand(isValid, `the schema must match draft 2020-12: ${metaSchema.errorsText()}`);
  for (const { type, items, $ref } of schemasIn(root)) {
    demand(type !== "array" || isObject(items), "array schema missing items");
    demand(!$ref || definitionOf(root, $ref), `the reference ${$ref} leads nowhere`);
  }
}

/** OpenAI compiles each pattern twice: with Python's `re`, and with an engine that cannot look around or back. */
export function checkOpenAiSchema(root) {
  checkSchema(root);
  for (const { pattern = "", patternProperties = {} } of schemasIn(root)) {
    for (const source of [pattern, ...Object.keys(patternProperties)]) {
      const escapes = source.match(/\\.\{?/gs) ?? [];
      const syntax = source.replace(/\\./gs, "x").replace(/\[[^\]]+\]/g, "x");
      demand(!/\(\?<?[=!]/.test(syntax), "Invalid JSON schema: regex lookaround is not supported");
      const isForeign = escapes.some((one) => /^\\([pPkc1-9]|u\{)/.test(one)) || /\(\?</.test(syntax);
      demand(!isForeign, `'${source}' is not a 'regex'`);
    }
  }
}

export function checkClaudeKeys(root) {
  for (const key of schemasIn(root).flatMap(keysOf))
    demand(/^[a-zA-Z0-9_.-]{1,64}$/.test(key), `Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$': ${key}`);
}

/** What llama.cpp b9222 answers with an error. */
export function checkLlamaCppSchema(root) {
  for (const { pattern = "^$", properties = {}, maxLength = 0, maxItems = 0 } of schemasIn(root)) {
    demand(!("$ref" in properties), "type must be string, but is object");
    demand(/^\^.*\$$/s.test(pattern), "Pattern must start with '^' and end with '$'");
    demand(!/\\[dws/-]|\d{4}\}/.test(pattern) && Math.max(maxLength, maxItems) < 2_000, "failed to parse grammar", 500);
  }
}

/** Moonshot and Gemini refuse a loop of references that no value can leave. */
export function checkRecursion(root) {
  const ends = (schema, path) => {
    const { $ref, anyOf, properties = {}, required = [], minItems, items, type = [] } = schema;
    if ($ref) return !path.includes($ref) && ends(definitionOf(root, $ref), [...path, $ref]);
    const needed = [...required.map((key) => properties[key]), minItems > 0 && items].filter(isObject);
    const hasEnd = type.includes("null") || needed.every((inner) => ends(inner, path));
    return hasEnd && (!anyOf || anyOf.some((option) => ends(option, path)));
  };
  for (const name of Object.keys(root.$defs ?? {}))
    demand(ends({ $ref: `#/$defs/${name}` }, []), "detected infinite recursion without termination condition");
}

const depthOf = ({ properties = {}, items, additionalProperties, anyOf = [], $defs = {} }) =>
  Math.max(
    0,
    ...Object.values(properties).map((inner) => depthOf(inner) + 1),
    ...[items, additionalProperties, ...anyOf, ...Object.values($defs)].filter(isObject).map(depthOf),
  );

const hasType = (value, type) =>
  type === "integer" ? Number.isInteger(value) : type === (value === null ? "null" : typeof value);

/** The rules of Moonshot's validator, github.com/MoonshotAI/walle, with those that only its older versions have. */
export function checkMoonshotSchema(root) {
  checkSchema(root);
  const all = schemasIn(root);
  for (const { description, title, ...schema } of all) {
    const { anyOf = [], properties = {}, required = [], items = {} } = schema;
    const types = [schema.type ?? []].flat();
    demand(!(schema.type && schema.anyOf), "when using anyOf, type should be defined in anyOf items");
    demand(!(schema.type && schema.$ref), "when using $ref, type should be defined in the referenced schema");
    demand([...anyOf, ...Object.values(properties), items].every(isObject), "a schema must be an object");
    const isRepeated = (keyword) => keyword !== "anyOf" && anyOf.some((option) => keyword in option);
    demand(!Object.keys(schema).some(isRepeated), "conflicting keywords found in anyOf with parent");
    demand(anyOf.length <= 500, "anyOf must have 1-500 items");
    demand(types.length < 2 || Object.keys(schema).length === 1, "a keyword in combination with multiple types");
    for (const key of required) demand(Object.hasOwn(properties, key), `required property '${key}' is not defined`);
    for (const key of Object.keys(properties))
      demand(!/^(\$defs|\$ref|anyOf|required|additionalProperties)$/.test(key), `property name '${key}' is reserved`);
    if (!schema.enum) continue;
    demand(schema.enum.length > 0 && schema.enum.length <= 1_000, "an enum must have 1-1000 items");
    demand(types.length > 0, "type is not defined");
    for (const value of schema.enum) demand(hasType(value, types[0]), "enum value does not match any type");
  }
  checkRecursion(root);
  demand(Buffer.byteLength(JSON.stringify(root)) <= 120_000, "schema exceeds maximum allowed size");
  demand(all.flatMap(({ properties = {} }) => Object.keys(properties)).length <= 3_000, "too many properties");
  demand(depthOf(root) <= 30, "schema depth exceeds maximum limit of 30");
}

export function checkStrictSchema(root, { allRequired, refused }) {
  checkSchema(root);
  for (const schema of schemasIn(root)) {
    for (const keyword of Object.keys(schema)) demand(!refused.test(keyword), `${keyword} is not permitted`);
    demand(schema.type || schema.anyOf || schema.$ref, "a schema must have a type");
    if (![schema.type].flat().includes("object")) continue;
    demand(schema.additionalProperties === false, "additionalProperties must be false");
    const names = Object.keys(schema.properties);
    demand(!allRequired || names.every((name) => schema.required.includes(name)), "every property must be required");
  }
}

export const openAiStrict = {
  allRequired: true,
  refused: /^(oneOf|allOf|not|if|default|patternProperties|propertyNames|prefixItems|uniqueItems)$/,
};
