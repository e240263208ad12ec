import { BelayError, isRecord, type ToolSpec } from "@agent/contracts";
import { wireName } from "./tool-names.ts";

/**
 * `JSON.stringify`, but with lone surrogates, such as half of an emoji, replaced. Vendors refuse a body that holds one.
 */
export function wellFormedJson(value: unknown): string {
  const text = JSON.stringify(value);
  if (!text.includes("\\ud")) return text;
  return JSON.stringify(value, (_key, inner: unknown) => (typeof inner === "string" ? inner.toWellFormed() : inner));
}

/** The fields that declare a tool in every protocol. Each has its own name for the field that holds the schema. */
export function toolFields(tool: ToolSpec, schemaField: string): object {
  return { name: wireName(tool.name), description: tool.description, [schemaField]: tool.inputSchema };
}

/** A request's body. `lists` holds items that are already JSON, so that a long history is not serialised again. */
export function bodyText(
  fields: Record<string, unknown>,
  extraParams: Record<string, unknown> | undefined,
  lists: Record<string, readonly string[]>,
): string {
  const all = extraParams ? merged(fields, extraParams) : fields;
  let tail = "";
  for (const [name, ours] of Object.entries(lists)) {
    const extra = all[name] ?? [];
    if (!Array.isArray(extra)) {
      const message = `settings.extraParams.${name} must be a list, since it is added to the request's own ${name}.`;
      throw new BelayError("invalid_config", message);
    }
    const items = extra.length > 0 ? [...ours, ...extra.map(wellFormedJson)] : ours;
    all[name] = undefined;
    // Strings are added rather than joined: adding only links them, while `join` would copy the whole history once
    // more.
    if (items.length > 0) tail += `,"${name}":[${items.reduce((list, item) => `${list},${item}`)}]`;
  }
  const head = wellFormedJson(all).slice(0, -1);
  return `${head}${head === "{" ? tail.slice(1) : tail}}`;
}

/** Merges two objects deeply. Where both have a value, `theirs` wins. */
export function merged(ours: Record<string, unknown>, theirs: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(theirs).map(([name, value]) => {
    const base = ours[name];
    // Two objects that each have a `type` are alternatives, so one replaces the other and they are not merged.
    const isPart = isRecord(base) && isRecord(value) && (value.type === undefined || base.type === undefined);
    return [name, isPart ? merged(base, value) : value];
  });
  return { ...ours, ...Object.fromEntries(entries) };
}
