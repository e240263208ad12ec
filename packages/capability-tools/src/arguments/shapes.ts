import { isRecord, type Json, type JsonSchema, referredTo } from "@agent/contracts";

/** One alternative of a schema, with references followed and `allOf` folded in. */
export type Shape = JsonSchema;

/** Past this many alternatives a schema is treated as allowing anything, so nothing is converted. */
const maxShapes = 256;
const anything: Shape[] = [{}];

/**
 * The alternatives that `schema` allows. A part that cannot be followed, such as a cycle, counts as allowing anything.
 */
export function shapesOf(schema: unknown, root: JsonSchema, following: readonly unknown[] = []): Shape[] {
  if (schema === false) return [];
  if (!isRecord(schema) || following.includes(schema)) return anything;
  const expand = (inner: unknown): Shape[] => shapesOf(inner, root, [...following, schema]);

  const groups: Shape[][] = [];
  if (typeof schema.$ref === "string") groups.push(expand(referredTo(schema.$ref, root)));
  if (Array.isArray(schema.allOf)) groups.push(...schema.allOf.map(expand));
  for (const union of [schema.anyOf, schema.oneOf]) if (Array.isArray(union)) groups.push(union.flatMap(expand));

  let shapes: Shape[] = [schema];
  for (const group of groups) {
    if (shapes.length * group.length > maxShapes) return anything;
    shapes = shapes.flatMap((shape) => group.map((other) => combine(shape, other)));
  }
  return shapes;
}

/** Whether the shape allows the type of `value`. Its other constraints are not checked. */
export function allowsTypeOf(shape: Shape, value: Json): boolean {
  const type = typeOf(value);
  const listed = "const" in shape ? [shape.const] : shape.enum;
  if (Array.isArray(listed)) return listed.some((option) => typeOf(option) === type);
  if (shape.type === undefined || (value === null && shape.nullable === true)) return true;
  const types = [shape.type].flat();
  return types.includes(type) || (types.includes("integer") && Number.isInteger(value));
}

export function propertyOf(shape: Shape, name: string): unknown {
  if (isRecord(shape.properties) && Object.hasOwn(shape.properties, name)) return shape.properties[name];
  return shape.patternProperties === undefined ? shape.additionalProperties : undefined;
}

export function itemOf(shape: Shape, index: number): unknown {
  if (Array.isArray(shape.items)) return shape.items[index] ?? shape.additionalItems;
  return (Array.isArray(shape.prefixItems) ? shape.prefixItems[index] : undefined) ?? shape.items;
}

export function requiredBy(shape: Shape): unknown[] {
  return Array.isArray(shape.required) ? shape.required : [];
}

function typeOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

function combine(a: Shape, b: Shape): Shape {
  const properties = { ...(a.properties as object | undefined), ...(b.properties as object | undefined) };
  return { ...a, ...b, properties, required: [...requiredBy(a), ...requiredBy(b)] };
}
