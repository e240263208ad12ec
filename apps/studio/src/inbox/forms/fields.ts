import { exactJson, isRecord, isSameJson } from "@agent/contracts";

// A JSON Schema as the fields of a form. The server validates what is sent, so a field need not know every keyword.
// Whatever no simpler field can hold is typed as JSON.

export type Property = { name: string; field: Field; isRequired: boolean };

type Shape =
  | { type: "text" | "boolean" | "json" }
  | { type: "number"; isInteger: boolean; min?: number; max?: number }
  | { type: "choice"; options: { value: unknown; label: string }[] }
  | { type: "list"; item: Field }
  | { type: "group"; properties: Property[] };

export type Field = Shape & { title?: string; description?: string; default?: unknown; isNullable?: boolean };

export const jsonField: Field = { type: "json" };

/** A schema can refer to itself, and a model may have written it, so a form has only so many levels and fields. */
const [deepest, mostFields] = [8, 300];

export function fieldOf(root: unknown): Field {
  let room = mostFields;

  function read(schema: unknown, depth: number): Field {
    if (!isRecord(schema) || depth > deepest) return jsonField;
    const { $ref, anyOf, oneOf, allOf, ...own } = schema;
    const notes = {
      ...(typeof own.title === "string" && { title: own.title }),
      ...(typeof own.description === "string" && { description: own.description }),
      ...(own.default !== undefined && { default: own.default }),
    };
    const branches = anyOf ?? oneOf ?? allOf;
    if (typeof $ref === "string") return { ...read(resolve(root, $ref), depth + 1), ...notes };
    if (!Array.isArray(branches)) return { ...plain(own, depth), ...notes };
    const others = branches.filter((one) => !isRecord(one) || one.type !== "null");
    const nullable = others.length < branches.length && { isNullable: true };
    if (others.length === 1 && !own.properties) return { ...read(others[0], depth + 1), ...nullable, ...notes };
    const constants = others.filter(isRecord).filter((one) => "const" in one);
    if (allOf || constants.length < others.length) return { ...jsonField, ...notes };
    return { ...choiceOf(constants), ...nullable, ...notes };
  }

  function plain(schema: Record<string, unknown>, depth: number): Field {
    const values = "const" in schema ? [schema.const] : schema.enum;
    if (Array.isArray(values)) return choiceOf(values.map((value) => ({ const: value })));
    const types = [schema.type ?? (schema.properties ? "object" : [])].flat(2);
    const [type, ...others] = types.filter((one) => one !== "null");
    if (others.length > 0) return jsonField;
    return { ...shapeOf(type, schema, depth), ...(types.includes("null") && { isNullable: true }) };
  }

  function shapeOf(type: unknown, schema: Record<string, unknown>, depth: number): Shape {
    const { minimum, maximum, items, prefixItems, properties, required } = schema;
    if (type === "string") return { type: "text" };
    if (type === "boolean") return { type };
    if (type === "number" || type === "integer") {
      const isInteger = type === "integer";
      // A browser counts whole steps from the minimum.
      const min = typeof minimum === "number" ? (isInteger ? Math.ceil(minimum) : minimum) : undefined;
      return { type: "number", isInteger, min, max: typeof maximum === "number" ? maximum : undefined };
    }
    if (type === "array" && isRecord(items) && !prefixItems) return { type: "list", item: read(items, depth + 1) };
    if (type !== "object" || !isRecord(properties) || Object.keys(properties).length === 0) return jsonField;
    room -= Object.keys(properties).length;
    if (room < 0) return jsonField;
    return {
      type: "group",
      properties: Object.entries(properties).map(([name, inner]) => ({
        name,
        field: read(inner, depth + 1),
        isRequired: Array.isArray(required) && required.includes(name),
      })),
    };
  }

  return read(root, 0);
}

/** The part of the schema that a reference such as `#/$defs/address` names. */
function resolve(root: unknown, reference: string): unknown {
  const [start, ...path] = reference.split("/").map((name) => name.replaceAll("~1", "/").replaceAll("~0", "~"));
  return start === "#" ? path.reduce((part, name) => (isRecord(part) ? part[name] : undefined), root) : undefined;
}

/** Texts go without quotes only if all the values are texts, so that 1 and "1" do not look alike. */
function choiceOf(constants: Record<string, unknown>[]): Shape {
  const areTexts = constants.every((one) => typeof one.const === "string");
  const options = constants.map(({ const: value, title }) => {
    const plain = areTexts && value !== "" ? String(value) : exactJson(value);
    return { value, label: typeof title === "string" ? `${title} (${plain})` : plain };
  });
  return { type: "choice", options };
}

/** The first number in `value` that is too large to have kept its digits, unless it was already in `before`. */
export function roundedNumber(value: unknown, before: unknown): number | undefined {
  if (typeof value === "number")
    return value !== before && Math.abs(value) > Number.MAX_SAFE_INTEGER ? value : undefined;
  if (typeof value !== "object" || value === null) return undefined;
  const found = Object.entries(value).map(([name, inner]) => roundedNumber(inner, Object(before)[name]));
  return found.find((one) => one !== undefined);
}

/** Whether the field can show this value exactly. A text box would hide invisible characters, and drop a `\r`. */
export function canShow(field: Field, value: unknown): boolean {
  if (value === undefined || (value === null && field.isNullable)) return true;
  switch (field.type) {
    case "text":
      return typeof value === "string" && !value.includes("\r") && exactJson(value) === JSON.stringify(value);
    case "number":
    case "boolean":
      return typeof value === field.type;
    case "choice":
      return field.options.some((option) => isSameJson(option.value, value));
    case "list":
      return Array.isArray(value);
    case "group":
      return isRecord(value);
    case "json":
      return true;
  }
}

/** What a field that must have a value starts with. It is undefined where the person has to choose or type one. */
export function blankOf(field: Field): unknown {
  if (field.default !== undefined) return field.default;
  if (field.isNullable) return null;
  if (field.type === "list") return [];
  if (field.type !== "group") return undefined;
  const required = field.properties.filter(({ isRequired }) => isRequired);
  return Object.fromEntries(required.map(({ name, field }) => [name, blankOf(field)]));
}
