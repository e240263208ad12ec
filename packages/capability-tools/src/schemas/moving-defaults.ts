import { isRecord, isSameJson } from "@agent/contracts";

type Node = Record<string, unknown>;

/**
 * A default such as `() => randomUUID()` or the current time would give the tool another schema in every process, and
 * no approval would ever cover it. Such defaults are left out of the schema, and still apply.
 */
export function withoutMovingDefaults(generate: () => Node): Node {
  const schema = generate();
  if (JSON.stringify(schema).includes('"default":')) prune(schema, generate(), false);
  return schema;
}

/** `holdsNames`: the keys are field names, so one called "default" is no keyword. */
function prune(node: unknown, again: unknown, holdsNames: boolean): void {
  if (typeof node !== "object" || node === null) return;
  for (const [key, value] of Object.entries(node)) {
    const other: unknown = Object(again)[key];
    if (holdsNames || key !== "default") prune(value, other, !holdsNames && key === "properties");
    else if (!isSameJson(value, other) || holdsNow(value)) delete (node as Node).default;
  }
}

/** Two readings of the clock are often equal, so the time is known by its value. */
function holdsNow(value: unknown): boolean {
  if (isRecord(value)) return Object.values(value).some(holdsNow);
  const times = typeof value === "number" ? [value, value * 1000] : [Date.parse(String(value))];
  return times.some((time) => Math.abs(time - Date.now()) < 5000);
}
