import { isRecord } from "@agent/contracts";

/** Each plain value in a call's arguments, at any depth, with the name of the field that holds it. */
export function fieldsOf(value: unknown, name = ""): [string, unknown][] {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, name));
  return isRecord(value) ? Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, key)) : [[name, value]];
}
