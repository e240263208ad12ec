import { isRecord, type Json, type JsonSchema, mapSubschemas, parseJson, referredTo } from "@agent/contracts";
import { valuesIn } from "../intake/json-size.ts";
import { written } from "../intake/limits.ts";

// A client's JSON Schema is a program that the server compiles and runs. References let a short one stand for an
// exponential amount of work, so the work is counted before it is done. Each function throws an error that says why.

const mostValues = 10_000;
const mostSubschemas = 2_000;
const mostSteps = 200_000;

/** Throws if the schema is too large to compile, or has a reference whose cost cannot be counted. */
export function assertSmallSchema(root: JsonSchema): void {
  if (valuesIn(root) > mostValues) throw new Error(`it has more than ${written(mostValues)} values`);
  const all = new Set([root]);
  const targets: JsonSchema[] = [];
  for (const schema of all) {
    if ("$dynamicRef" in schema || "$recursiveRef" in schema || (typeof schema.$id === "string" && schema !== root))
      throw new Error("it may have no $dynamicRef, $recursiveRef or inner $id");
    const target = targetOf(schema, root);
    if (target) targets.push(target);
    for (const inner of [...subschemasOf(schema), ...(target ? [target] : [])]) all.add(inner);
  }
  // The compiler copies a definition that refers to no other into each place that uses it.
  let count = all.size;
  for (const target of targets) if (count <= mostSubschemas) count += copiedSize(target);
  if (count > mostSubschemas) throw new Error(`it has more than ${written(mostSubschemas)} subschemas`);
}

/** Throws if checking this value would take too many steps. It counts every branch, as if none were ruled out. */
export function assertQuickToCheck(root: JsonSchema, answer: Json): void {
  let steps = 0;
  const visit = (schema: unknown, value: Json): void => {
    if (++steps > mostSteps) throw new Error(`checking it would take more than ${written(mostSteps)} steps`);
    if (!isRecord(schema)) return;
    const { allOf, anyOf, oneOf, not, if: condition, then, else: otherwise, dependentSchemas, dependencies } = schema;
    const dependent = [dependentSchemas, dependencies].flatMap((byName) => Object.values(byName ?? {}));
    for (const inner of [
      targetOf(schema, root),
      allOf,
      anyOf,
      oneOf,
      not,
      condition,
      then,
      otherwise,
      dependent,
    ].flat())
      if (inner !== undefined) visit(inner, value);
    // Each of these names can become a problem to report.
    if (Array.isArray(schema.required)) steps += schema.required.length;
    // Text that holds JSON is converted where the schema asks for an object or a list.
    const held = typeof value === "string" && /^\s*[[{]/.test(value) ? parseJson(value) : value;
    if (typeof held !== "object" || held === null) return;
    for (const [key, item] of Object.entries(held)) {
      steps++;
      for (const inner of schemasAt(schema, key, Array.isArray(held))) if (inner !== undefined) visit(inner, item);
      if (schema.propertyNames !== undefined) visit(schema.propertyNames, key);
    }
  };
  visit(root, answer);
}

/** The subschemas that may apply to one item of a list, or one field of an object. */
function schemasAt(schema: JsonSchema, key: string, isList: boolean): unknown[] {
  const own = (holder: unknown): unknown => (Object.hasOwn(Object(holder), key) ? Object(holder)[key] : undefined);
  if (!isList) return [own(schema.properties) ?? schema.additionalProperties, schema.unevaluatedProperties];
  const { prefixItems, items, additionalItems, contains, unevaluatedItems } = schema;
  return [own(prefixItems), Array.isArray(items) ? own(items) : items, additionalItems, contains, unevaluatedItems];
}

function targetOf({ $ref }: JsonSchema, root: JsonSchema): JsonSchema | undefined {
  if (typeof $ref !== "string") return undefined;
  const target = referredTo($ref, root);
  if (target === undefined) throw new Error('each $ref must point into the schema itself, as "#/$defs/name" does');
  return isRecord(target) ? target : undefined;
}

function copiedSize(definition: JsonSchema): number {
  const all = new Set([definition]);
  for (const schema of all) {
    if ("$ref" in schema) return 0;
    for (const inner of subschemasOf(schema)) all.add(inner);
  }
  return all.size;
}

function subschemasOf(schema: JsonSchema): JsonSchema[] {
  const found: JsonSchema[] = [];
  mapSubschemas(schema, (inner) => {
    found.push(inner);
    return inner;
  });
  return found;
}
