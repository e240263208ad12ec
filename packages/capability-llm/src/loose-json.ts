import { isRecord } from "@agent/contracts";

// Safe accessors for untyped JSON, such as a server's reply or a schema, in which any field may be missing or of
// another type. Each gives an empty value in place of one of the wrong type.

export function record(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

export function records(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

export function nonEmpty(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}
