import { type JsonSchema, parseJson, referredTo } from "@agent/contracts";
import { record, records } from "../loose-json.ts";
import { requiredBy } from "./keywords.ts";

/** `read` gives the schema's key for one in the text, and `write` gives the key to put in its place. */
export type Renaming = { read(key: string): string; write(key: string): string };

/** An object or an array that is being read: the schema nodes that apply to it, and its current item's index. */
type Container = { nodes: JsonSchema[]; index?: number };

const tokens = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[[\]{},]/g;

/**
 * Renames keys in JSON text, wherever the portable schema `root` declares them. Any other key, such as one of an open
 * map, is data and stays. The text is edited and not printed again, so numbers keep their digits. Text that is not JSON
 * is returned as it is.
 */
export function renameKeys(json: string, root: JsonSchema, { read, write }: Renaming): string {
  /** These schemas, and all that apply to the same value through references, unions and conditions. */
  function applying(schemas: unknown[]): JsonSchema[] {
    const nodes = new Set<JsonSchema>(records(schemas));
    for (const node of nodes) {
      const target = typeof node.$ref === "string" ? referredTo(node.$ref, root) : undefined;
      const conditional = [node.if, node.then, node.else, ...Object.values(record(node.dependentSchemas))];
      for (const inner of records([target, node.anyOf, node.oneOf, node.allOf, conditional].flat())) nodes.add(inner);
    }
    return [...nodes];
  }

  function rename(text: string, outermost: JsonSchema[]): string {
    if (parseJson(text) === undefined) return text;
    const open: Container[] = [];
    // The nodes that apply to the value that comes next.
    let next = outermost;
    return text.replace(tokens, (token, quoted?: string, colon?: string) => {
      if (quoted && colon) {
        const written = JSON.parse(quoted) as string;
        const nodes = open.at(-1)?.nodes ?? [];
        const isKnown = nodes.some((node) => declares(node, read(written)));
        const key = isKnown ? read(written) : written;
        next = applying(nodes.flatMap((node) => propertySchemas(node, key)));
        return isKnown && write(key) !== written ? JSON.stringify(write(key)) + colon : token;
      }
      if (quoted) {
        // Models sometimes send an object as a string of JSON, which is converted where the schema allows no string.
        const inner = next.length > 0 && !next.some(allowsString) ? (JSON.parse(quoted) as string) : "";
        return /^\s*[[{]/.test(inner) ? JSON.stringify(rename(inner, next)) : token;
      }
      if (token === "}" || token === "]") open.pop();
      else if (token !== ",") open.push({ nodes: next, index: token === "[" ? 0 : undefined });
      const container = open.at(-1);
      if (container?.index !== undefined && (token === "[" || token === ",")) {
        const index = container.index++;
        next = applying(container.nodes.flatMap((node) => itemSchemas(node, index)));
      }
      return token;
    });
  }

  return rename(json, applying([root]));
}

function declares(node: JsonSchema, key: string): boolean {
  return Object.hasOwn(record(node.properties), key) || requiredBy(node).includes(key);
}

/** Patterns are not run, so an undeclared key's value is read by the schemas of all of them. */
function propertySchemas(node: JsonSchema, key: string): unknown[] {
  const properties = record(node.properties);
  if (Object.hasOwn(properties, key)) return [properties[key]];
  return [node.additionalProperties, node.unevaluatedProperties, ...Object.values(record(node.patternProperties))];
}

function itemSchemas(node: JsonSchema, index: number): unknown[] {
  return [records(node.prefixItems)[index] ?? node.items, node.contains, node.unevaluatedItems];
}

function allowsString(node: JsonSchema): boolean {
  if (node.type !== undefined) return [node.type].flat().includes("string");
  return !(node.$ref ?? node.anyOf ?? node.oneOf ?? node.allOf ?? node.properties ?? node.required);
}
