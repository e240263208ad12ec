import { hash } from "node:crypto";
import { type JsonSchema, mapSubschemas } from "@agent/contracts";
import { cached } from "../cached.ts";
import { record } from "../loose-json.ts";
import { requiredBy, withNote } from "./keywords.ts";
import { portableSchema } from "./portable-schema.ts";
import { renameKeys } from "./rename-keys.ts";

// A property key that a vendor refuses, such as `$filter`, is sent under an alias. The alias exists only on the wire:
// the journal, validation and the tool all see the real key. Every function here takes the tool's original schema.

export const anthropicRefuses = /^(?![\w.-]{1,64}$)/;
export const moonshotRefuses = /^(\$defs|\$ref|anyOf|required|additionalProperties)$|\//;
export const llamaCppRefuses = /^\$ref$/;

const refusals = [anthropicRefuses, moonshotRefuses, llamaCppRefuses];

/**
 * The alias of each key in the schema that some vendor refuses. Aliases depend only on the schema, so they are the same
 * for every vendor and after a restart. The hash keeps `$top` apart from `@top`, and is taken again if the schema
 * already has such a key.
 */
const aliasesIn = cached((schema: JsonSchema): Map<string, string> => {
  const taken = new Set<string>();
  const collect = (node: JsonSchema): JsonSchema => {
    for (const key of [...Object.keys(record(node.properties)), ...requiredBy(node)]) taken.add(key);
    return mapSubschemas(node, collect);
  };
  collect(portableSchema(schema));

  const aliases = new Map<string, string>();
  for (const key of [...taken].filter((one) => refusals.some((refused) => refused.test(one)))) {
    const stem = key.replace(/[^\w.-]/g, "_").slice(0, 55);
    let alias = key;
    while (taken.has(alias)) alias = `${stem}_${hash("sha256", alias, "hex").slice(0, 8)}`;
    taken.add(alias);
    aliases.set(key, alias);
  }
  return aliases;
});

export function hasRefusedKeys(schema: JsonSchema, refused: RegExp): boolean {
  return [...aliasesIn(schema).keys()].some((key) => refused.test(key));
}

/** The portable schema, with aliases for the refused keys. Each such property's description gives its real key. */
export function aliasedSchema(schema: JsonSchema, refused: RegExp): JsonSchema {
  const aliasOf = aliasFunction(schema, refused);
  const visit = (given: JsonSchema): JsonSchema => {
    const node = mapSubschemas(given, visit);
    const rename = (keyword: string, change: (value: unknown, key: string) => unknown): void => {
      const entries = Object.entries(record(node[keyword])).map(([key, value]) => [aliasOf(key), change(value, key)]);
      if (entries.length > 0) node[keyword] = Object.fromEntries(entries);
    };
    rename("properties", (field, key) =>
      aliasOf(key) === key || record(field).$ref ? field : withNote(record(field), `(key: ${JSON.stringify(key)})`),
    );
    rename("dependentSchemas", (inner) => inner);
    rename("dependentRequired", (keys) => [keys].flat().map(String).map(aliasOf));
    return node.required ? { ...node, required: requiredBy(node).map(aliasOf) } : node;
  };
  return visit(portableSchema(schema));
}

/** A call's arguments as the vendor is to see them in the history. */
export function withAliases(text: string, schema: JsonSchema, refused: RegExp): string {
  return renameKeys(text, portableSchema(schema), { read: (key) => key, write: aliasFunction(schema, refused) });
}

/** The arguments that a model wrote, with the real key in place of each alias. */
export function withRealKeys(text: string, schema: JsonSchema | undefined): string {
  if (!schema || aliasesIn(schema).size === 0) return text;
  const realKeys = new Map([...aliasesIn(schema)].map(([key, alias]) => [alias, key]));
  return renameKeys(text, portableSchema(schema), { read: (key) => realKeys.get(key) ?? key, write: (key) => key });
}

function aliasFunction(schema: JsonSchema, refused: RegExp): (key: string) => string {
  const aliases = aliasesIn(schema);
  return (key) => (refused.test(key) ? (aliases.get(key) ?? key) : key);
}
