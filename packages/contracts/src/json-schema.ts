import { isRecord, type JsonSchema } from "./json.ts";
import { percentDecoded } from "./percent-decoded.ts";

/** What a `$ref` within `root` points to. Undefined for one that leads nowhere, or to another document. */
export function referredTo(reference: string, root: JsonSchema): unknown {
  const [start, ...steps] = reference.split("/");
  let node: unknown = start === "#" ? root : undefined;
  for (const step of steps) node = (node as JsonSchema | undefined)?.[unescaped(step)];
  return node;
}

function unescaped(step: string): string {
  return percentDecoded(step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

const holdsSchemasByName = /^(properties|patternProperties|dependentSchemas|dependencies|\$defs|definitions)$/;
const holdsSchemas =
  /^((any|one|all)Of|not|if|then|else|items|prefixItems|contains|propertyNames|(additional|unevaluated)(Items|Properties))$/;

/**
 * A copy of the schema with `change` applied to each of its direct subschemas. Data, such as a `default`, is left
 * alone.
 */
export function mapSubschemas(schema: JsonSchema, change: (inner: JsonSchema) => JsonSchema): Record<string, unknown> {
  const one = (inner: unknown): unknown => (isRecord(inner) ? change(inner) : inner);
  const mapped = (keyword: string, value: unknown): unknown => {
    if (holdsSchemas.test(keyword)) return Array.isArray(value) ? value.map(one) : one(value);
    if (!holdsSchemasByName.test(keyword) || !isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, one(inner)]));
  };
  return Object.fromEntries(Object.entries(schema).map(([keyword, value]) => [keyword, mapped(keyword, value)]));
}
