import type { Json } from "@agent/contracts";
import * as z from "zod";

// A model is shown zod 3's date as a string, its bigint as a number, and a Set or a Map as an array. The schema, which the
// AI SDK's `zodSchema()` may hide, then refuses those. Its issues say where it wanted which type, so the values there
// are converted and checked again.

export type AiSdkResult = { success: true; value: unknown } | { success: false; error: unknown };

type Issue = { path?: PropertyKey[]; expected?: string; unionErrors?: unknown[] };

const isoTime = z.iso.datetime({ offset: true });
const isPairs = (value: unknown): value is [unknown, unknown][] => Array.isArray(value) && value.every(Array.isArray);

/** Runs `validate` on a copy of `input`, in which each value has the type that `validate` asks for. */
export async function validateRevived(
  validate: (value: unknown) => AiSdkResult | PromiseLike<AiSdkResult>,
  input: Json,
): Promise<AiSdkResult> {
  /** The type that is wanted at each path. */
  const wanted = new Map<string, string>();

  function copy(value: unknown, path: PropertyKey[]): unknown {
    const type = wanted.get(JSON.stringify(path));
    if (type === "date" && isoTime.safeParse(value).success) return new Date(value as string);
    if (type === "bigint" && Number.isSafeInteger(value)) return BigInt(value as number);
    if (type === "map" && isPairs(value))
      return new Map(
        value.map(([key, item], at) => [copy(key, [...path, at, "key"]), copy(item, [...path, at, "value"])]),
      );
    if (Array.isArray(value)) {
      const items = value.map((item, at) => copy(item, [...path, at]));
      return type === "set" ? new Set(items) : items;
    }
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copy(item, [...path, key])]));
  }

  // The items of a Set or a Map are checked only once it is one, so this can take several rounds.
  for (;;) {
    const result = await validate(copy(input, []));
    if (result.success) return result;
    const known = wanted.size;
    for (const { path, expected = "" } of issuesOf(result.error))
      if (/^(date|bigint|set|map)$/.test(expected)) wanted.set(JSON.stringify(path), expected);
    if (wanted.size === known) return result;
  }
}

function issuesOf(error: unknown): Issue[] {
  const { issues } = Object(error);
  return Array.isArray(issues) ? issues.flatMap((issue: Issue) => issue.unionErrors?.flatMap(issuesOf) ?? issue) : [];
}
