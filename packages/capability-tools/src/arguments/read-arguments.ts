import { isRecord, type Json, type JsonSchema } from "@agent/contracts";
import { isExactNumber, parseExact } from "./exact-json.ts";
import { allowsTypeOf, itemOf, propertyOf, requiredBy, type Shape, shapesOf } from "./shapes.ts";

type Context = { root: JsonSchema; respelled: Set<number> };

/**
 * Reads the arguments that a model wrote. A value changes only when its type is not allowed, an allowed type holds it
 * without loss, or it is a null in an optional field. Throws a `SyntaxError` for text that is not JSON.
 */
export function readArguments(text: string, schema: JsonSchema): Json {
  const context: Context = { root: schema, respelled: new Set() };
  const value = text.trim() === "" ? null : parseExact(text, context.respelled);
  if (value === null) return {};
  const shapes = shapesOf(schema, schema).map((shape) => (shape.type ? shape : { ...shape, type: "object" }));
  return convert(value, shapes, context);
}

/** Applies the conversions of `readArguments` to a value of any type that is already parsed. */
export function readValue(value: Json, schema: JsonSchema, respelled = new Set<number>()): Json {
  return convert(value, shapesOf(schema, schema), { root: schema, respelled });
}

function convert(original: Json, allowed: Shape[], context: Context): Json {
  const fits = (value: Json): boolean => allowed.some((shape) => allowsTypeOf(shape, value));
  const value = fits(original) ? original : (otherReadings(original, context).find(fits) ?? original);
  if (typeof value !== "object" || value === null) return value;

  const shapes = allowed.filter((shape) => allowsTypeOf(shape, value));
  if (shapes.length === 0) return value;
  if (!Array.isArray(value)) return convertObject(value, shapes, context);
  const shapesAt = (index: number): Shape[] => childShapes(shapes, (shape) => itemOf(shape, index), context);
  return value.map((item, index) => convert(item, shapesAt(index), context));
}

function convertObject(value: Record<string, Json>, all: Shape[], context: Context): Json {
  const tagged = all.filter((shape) => !contradictsTag(shape, value));
  const shapes = tagged.length > 0 ? tagged : all;
  const entries: [string, Json][] = [];
  for (const [name, item] of Object.entries(value)) {
    const allowed = childShapes(shapes, (shape) => propertyOf(shape, name), context);
    const meansAbsent =
      item === null &&
      allowed.length > 0 &&
      !allowed.some((shape) => allowsTypeOf(shape, null)) &&
      !shapes.every((shape) => requiredBy(shape).includes(name));
    if (!meansAbsent) entries.push([name, convert(item, allowed, context)]);
  }
  return Object.fromEntries(entries);
}

/** In a tagged union, a field such as `kind: "refund"` rules out the other alternatives. */
function contradictsTag(shape: Shape, value: Record<string, Json>): boolean {
  if (!isRecord(shape.properties)) return false;
  return Object.entries(shape.properties).some(
    ([name, field]) =>
      isRecord(field) && typeof field.const === "string" && name in value && value[name] !== field.const,
  );
}

/** The shapes that a property or an item may have. `pick` finds its schema in each shape of its parent. */
function childShapes(shapes: Shape[], pick: (shape: Shape) => unknown, context: Context): Shape[] {
  const schemas = shapes.map(pick);
  if (schemas.length === 1) return shapesOf(schemas[0], context.root);
  return [...new Set(schemas)].flatMap((schema) => shapesOf(schema, context.root));
}

/** The values of other types that hold exactly the same information, such as `5` for `"5"`. */
function otherReadings(value: Json, context: Context): Json[] {
  if (typeof value === "number") return context.respelled.has(value) ? [] : [String(value)];
  if (typeof value !== "string") return [];
  if (isExactNumber(value)) return [Number(value)];
  if (/^(true|false)$/i.test(value)) return [value.toLowerCase() === "true"];
  if (!/^\s*[[{]/.test(value)) return [];
  try {
    return [parseExact(value, context.respelled)];
  } catch {
    return [];
  }
}
