import { isDeepStrictEqual } from "node:util";
import { isRecord, isSameJson, type Json, type JsonSchema, outputText, type PreparedCall } from "@agent/contracts";
import { itemOf, propertyOf, shapesOf } from "./shapes.ts";

export type ArgumentChecks = {
  /** Throws for arguments that are not valid. */
  validate(input: Json): Promise<unknown>;
  /** False if the text holds a credential, as a schema's default may. The journal would store such text redacted. */
  canStore(text: string): boolean;
};

/**
 * The arguments with the schema's defaults filled in and its dropped fields removed, so that a reviewer sees what will
 * run and every attempt gets the same input. `value` is what `given` validated to. The result must validate to it as
 * well.
 */
export async function finalArguments(
  given: Json,
  value: unknown,
  { validate, canStore }: ArgumentChecks,
): Promise<Pick<PreparedCall, "input" | "transformed">> {
  if (isDeepStrictEqual(given, value)) return { input: given };
  const text = outputText(value);
  const transformed = canStore(text) ? text : null;
  for (const candidate of [value, withGivenValues(given, value), given]) {
    try {
      const candidateText = outputText(candidate);
      const input = JSON.parse(candidateText) as Json;
      if (!canStore(candidateText) || !isDeepStrictEqual(await validate(input), value)) continue;
      return candidate === value ? { input } : { input, transformed };
    } catch {
      // This candidate has no JSON form, or the schema rejects it. Try the next.
    }
  }
  return { input: given, transformed: null };
}

/**
 * The final arguments without any that has its default value. Two calls are compared in this form, so that spelling out
 * a default, or getting a freshly generated one, does not make a call look new.
 */
export function withoutDefaults(given: Json, final: Json, root: JsonSchema, schemas: unknown[] = [root]): Json {
  if (typeof final !== "object" || final === null) return final;
  const shapes = [...new Set(schemas)].flatMap((schema) => shapesOf(schema, root));
  if (Array.isArray(given) && Array.isArray(final)) {
    const schemasAt = (at: number): unknown[] => shapes.map((shape) => itemOf(shape, at));
    return final.map((item, at) => withoutDefaults(given[at] ?? null, item, root, schemasAt(at)));
  }
  if (!isRecord(given) || !isRecord(final)) return final;
  const entries = Object.entries(final).flatMap(([name, item]) => {
    const fields = shapes.map((shape) => propertyOf(shape, name));
    const isDefault =
      fields.length > 0 &&
      fields.every((field) => isRecord(field) && "default" in field && isSameJson(field.default, item));
    if (isDefault || !Object.hasOwn(given, name)) return [];
    return [[name, withoutDefaults(given[name] ?? null, item, root, fields)]];
  });
  return Object.fromEntries(entries);
}

/** Keeps the fields of `value`, but takes each from `given` where it is there. That undoes a transform of one field. */
function withGivenValues(given: unknown, value: unknown): unknown {
  if (Array.isArray(given) && Array.isArray(value)) return given.map((item, at) => withGivenValues(item, value[at]));
  if (!isRecord(given) || !isRecord(value)) return given;
  const entries = Object.entries(value).map(([name, item]) => [
    name,
    Object.hasOwn(given, name) ? withGivenValues(given[name], item) : item,
  ]);
  return Object.fromEntries(entries);
}
