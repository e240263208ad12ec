import { isRecord, isSameJson } from "@agent/contracts";

type Node = Record<string, unknown>;

/**
 * Removes from a generated JSON Schema the defaults that change, such as `() => randomUUID()` or the current time. They
 * would give the tool a different schema in every process, so no approval would ever cover it. Validation still applies
 * them. `generate` makes the schema again, for comparison.
 */
export function withoutDynamicDefaults(schema: Node, generate: () => Node): Node {
  if (JSON.stringify(schema).includes('"default":')) prune(schema, generate(), false);
  return schema;
}

/**
 * Deletes each default in `node` that differs in `again`, a second copy of the schema. `holdsNames` says that the keys
 * of `node` are field names, so that a field called "default" is not taken for the keyword.
 */
function prune(node: unknown, again: unknown, holdsNames: boolean): void {
  if (typeof node !== "object" || node === null) return;
  for (const [key, value] of Object.entries(node)) {
    const other: unknown = Object(again)[key];
    if (holdsNames || key !== "default") prune(value, other, !holdsNames && key === "properties");
    else if (!isSameJson(value, other) || holdsNow(value)) delete (node as Node).default;
  }
}

/** Whether a value holds the current time. Comparing two copies would miss it, as both may fall in one millisecond. */
function holdsNow(value: unknown): boolean {
  if (isRecord(value)) return Object.values(value).some(holdsNow);
  const times = typeof value === "number" ? [value, value * 1000] : [Date.parse(String(value))];
  return times.some((time) => Math.abs(time - Date.now()) < 5000);
}
