import { isRecord, type JsonSchema, mapSubschemas, referredTo } from "@agent/contracts";
import { cached } from "../cached.ts";
import { record, records } from "../loose-json.ts";
import { asObject } from "./as-object.ts";
import { intersection, requiredBy } from "./keywords.ts";
import { portableNode } from "./portable-node.ts";

// Rewrites a JSON Schema into a form that every vendor accepts. The result may allow more than the original. That is
// safe, because arguments are validated against the original.

/** Inlining references can double a schema's size at each level, so it stops after this many nodes. */
const maxInlined = 1_000;

/**
 * The schema with an object at its root, and with its references inlined unless they are recursive or too large. Those
 * that remain lead to the root's `$defs`, and have no other keyword beside them.
 */
export const portableSchema = cached((root: JsonSchema): JsonSchema => {
  const references = new Map<JsonSchema, string>();
  let inlined = 0;

  function visit(schema: JsonSchema, open: readonly JsonSchema[]): JsonSchema {
    if (open.length > 1) inlined++;
    const rest = mapSubschemas(portableNode(schema), (inner) => visit(inner, open));
    const target = typeof schema.$ref === "string" ? referredTo(schema.$ref, root) : undefined;
    if (!isRecord(target)) return rest;
    if (!open.includes(target) && inlined < maxInlined) {
      const written = visit(target, [...open, target]);
      return written.$ref === undefined ? intersection([written, rest]) : written;
    }
    if (!references.has(target)) references.set(target, `shape${references.size + 1}`);
    return { $ref: `#/$defs/${references.get(target)}` };
  }

  const top = visit(root, [root]);
  const $defs: Record<string, JsonSchema> = {};
  for (const [target, name] of references) $defs[name] = visit(target, [target]);
  for (const name of endlessIn($defs)) $defs[name] = {};
  return { ...asObject(top, { $defs }), ...(references.size > 0 && { $defs }) };
});

/** The names of the definitions that must contain themselves without end. No value fits one, and vendors refuse it. */
function endlessIn(definitions: Record<string, JsonSchema>): Set<string> {
  const endless = new Set(Object.keys(definitions).reverse());

  function canEnd(schema: JsonSchema): boolean {
    if (typeof schema.$ref === "string") return !endless.has(schema.$ref.replace("#/$defs/", ""));
    const fields = requiredBy(schema).map((key) => record(schema.properties)[key]);
    const contents = Array.isArray(schema.type) ? [] : [...fields, Number(schema.minItems) > 0 && schema.items];
    const unions = [schema.anyOf, schema.oneOf].filter(Array.isArray);
    return [...records(contents), ...records(schema.allOf)].every(canEnd) && unions.every((all) => all.some(canEnd));
  }

  for (let before = Infinity; endless.size < before; ) {
    before = endless.size;
    for (const name of endless) if (canEnd(record(definitions[name]))) endless.delete(name);
  }
  return endless;
}
