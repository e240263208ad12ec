import { type Effect, isRecord, type Tool } from "@agent/contracts";

type Fields = Record<string, "number" | "string">;

/**
 * A tool's schema and validation, for flat arguments. As a real tool's does, the validation drops unknown fields and reads
 * digits as a number.
 */
export function takes(required: Fields, optional: Fields = {}): Pick<Tool, "inputSchema" | "validate"> {
  const fields = Object.entries({ ...required, ...optional });
  const properties = Object.fromEntries(fields.map(([name, type]) => [name, { type }]));
  return {
    inputSchema: { type: "object", properties, required: Object.keys(required) },
    validate(input) {
      const value: Record<string, unknown> = {};
      for (const [name, type] of fields) {
        const given = isRecord(input) ? input[name] : undefined;
        if (given === undefined && name in optional) continue;
        value[name] = type === "number" && /^\d+$/.test(String(given)) ? Number(given) : given;
        if (typeof value[name] !== type) return { ok: false, problems: [`${name}: expected ${type}`] };
      }
      return { ok: true, value };
    },
  };
}

/** A plain tool that takes an optional number `n`, unless `more` says otherwise. */
export function toolOf(name: string, effect: Effect, execute: Tool["execute"], more: Partial<Tool> = {}): Tool {
  return { name, description: name, effect, timeoutMs: 60_000, execute, ...takes({}, { n: "number" }), ...more };
}
