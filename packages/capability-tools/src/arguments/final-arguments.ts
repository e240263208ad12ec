import { isDeepStrictEqual } from "node:util";
import { isRecord, isSameJson, type Json, type JsonSchema, outputText, type PreparedCall } from "@agent/contracts";
import { itemOf, propertyOf, shapesOf } from "./shapes.ts";

export type Settling = {
  /** Throws for arguments that are not valid. */
  validate(input: Json): Promise<unknown>;
  /** The journal would replace a credential, such as one that a default holds. */
  canStore(text: string): boolean;
};

/**
 * The arguments with the schema's defaults filled in and dropped fields gone, so that a reviewer sees what will run and
 * every attempt gets the same. `value` is what `given` validated to, and what the result must validate to as well.
 */
export async function finalArguments(
  given: Json,
  value: unknown,
  { validate, canStore }: Settling,
): Promise<Pick<PreparedCall, "input" | "transformed">> {
  if (isDeepStrictEqual(given, value)) return { input: given };
  const text = outputText(value);
  const transformed = canStore(text) ? text : null;
  for (const candidate of [value, withGivenValues(given, value), given]) {
    try {
      const candidateText = JSON.stringify(candidate);
      const input = JSON.parse(candidateText) as Json;
      if (!canStore(candidateText) || !isDeepStrictEqual(await validate(input), value)) continue;
      return candidate === value ? { input } : { input, transformed };
    } catch {
      // It has no JSON form, or the schema does not take what it gives.
    }
  }
  return { input: given, transformed: null };
}

/** What the caller meant: the final arguments without the defaults, whether or not they were spelt out. */
export function meantArguments(given: Json, final: Json, root: JsonSchema, schemas: unknown[] = [root]): Json {
  if (typeof final !== "object" || final === null) return final;
  const shapes = [...new Set(schemas)].flatMap((schema) => shapesOf(schema, root));
  if (Array.isArray(given) && Array.isArray(final)) {
    return final.map((item, at) =>
      meantArguments(
        given[at] ?? null,
        item,
        root,
        shapes.map((shape) => itemOf(shape, at)),
      ),
    );
  }
  if (!isRecord(given) || !isRecord(final)) return final;
  const entries = Object.entries(final).flatMap(([name, item]) => {
    const fields = shapes.map((shape) => propertyOf(shape, name));
    const isDefault =
      fields.length > 0 &&
      fields.every((field) => isRecord(field) && "default" in field && isSameJson(field.default, item));
    return isDefault || !Object.hasOwn(given, name)
      ? []
      : [[name, meantArguments(given[name] ?? null, item, root, fields)]];
  });
  return Object.fromEntries(entries);
}

/** The value's fields, with the given value wherever there is one, which undoes a transform of a single field. */
function withGivenValues(given: unknown, value: unknown): unknown {
  if (Array.isArray(given) && Array.isArray(value)) return given.map((item, at) => withGivenValues(item, value[at]));
  if (!isRecord(given) || !isRecord(value)) return given;
  const entries = Object.entries(value).map(([name, item]) => [
    name,
    Object.hasOwn(given, name) ? withGivenValues(given[name], item) : item,
  ]);
  return Object.fromEntries(entries);
}
