import { isJson, type JsonSchema } from "@agent/contracts";

// zod 3 cannot write a JSON Schema. A converter library would have to be loaded by every program, since `tool()` does not
// wait, and zod 3 no longer changes. So its definitions are read here.

/** A schema of zod 3, from any copy of that library. */
export type Zod3Schema<T = unknown> = {
  /** Never set. It only carries the type of the value. */
  readonly _output: T;
  /** What zod knows of the schema. */
  // biome-ignore lint/suspicious/noExplicitAny: its fields depend on its `typeName`, and zod 3's types are not installed
  readonly _def: any;
  /** Checks a value, and gives the parsed value or an error. */
  safeParseAsync(value: unknown): Promise<{ success: true; data: unknown } | { success: false; error: unknown }>;
};

type Check = { kind: string; value?: unknown; inclusive?: boolean; regex?: RegExp };

const formats: Record<string, string> = {
  email: "email",
  url: "uri",
  uuid: "uuid",
  datetime: "date-time",
  date: "date",
};
const notJson = /^Zod(Date|BigInt|Set|Map)$/;
/** A `z.lazy()` that makes a new schema at each level would go on for ever. */
const maxDepth = 100;

export function isZod3(value: unknown): value is Zod3Schema {
  const { _def, safeParseAsync } = Object(value);
  return typeof safeParseAsync === "function" && typeof _def?.typeName === "string";
}

/**
 * The JSON Schema of the values that a schema accepts, to show a model. It leaves out rules that JSON Schema cannot
 * state, which zod still enforces. It throws for a type that a model cannot write, or with `jsonOnly` that JSON lacks.
 */
export function jsonSchemaOfZod3(root: Zod3Schema, jsonOnly: boolean): JsonSchema {
  /** The schemas that are being written, and the names of those that have turned out to hold themselves. */
  const [open, names] = [new Set<Zod3Schema>(), new Map<Zod3Schema, string>()];
  const $defs: Record<string, JsonSchema> = {};

  function write(schema: Zod3Schema, path: string): JsonSchema {
    if (open.has(schema) && !names.has(schema) && schema !== root) names.set(schema, `schema${names.size}`);
    if (open.has(schema)) return { $ref: schema === root ? "#" : `#/$defs/${names.get(schema)}` };
    if (open.size > maxDepth) throw new Error("it makes a new schema at each level. Have z.lazy() return a constant");
    open.add(schema);
    const { description } = schema._def;
    const written = { ...writeType(schema, path), ...(description && { description }) };
    open.delete(schema);
    const name = names.get(schema);
    if (name === undefined) return written;
    $defs[name] = written;
    return { $ref: `#/$defs/${name}` };
  }

  function writeType({ _def: def }: Zod3Schema, path: string): JsonSchema {
    const inner = (schema: Zod3Schema): JsonSchema => write(schema, path);
    const where = path ? `"${path}"` : "it";
    if (jsonOnly && notJson.test(def.typeName))
      throw new Error(`${where} is a ${def.typeName}, and the value is stored as JSON. Use a string or an array`);
    switch (def.typeName) {
      case "ZodString":
        return Object.assign({ type: "string" }, ...def.checks.map(stringRule));
      case "ZodNumber":
        return Object.assign({ type: "number" }, ...def.checks.map(numberRule));
      case "ZodBigInt":
        return Object.assign({ type: "integer" }, ...def.checks.map(numberRule));
      case "ZodBoolean":
        return { type: "boolean" };
      case "ZodNull":
        return { type: "null" };
      case "ZodDate":
        return { type: "string", format: "date-time" };
      case "ZodAny":
      case "ZodUnknown":
        return {};
      case "ZodNever":
      case "ZodUndefined":
      case "ZodVoid":
        return { not: {} };
      case "ZodLiteral":
        return choiceOf([def.value]);
      case "ZodEnum":
        return choiceOf(def.values);
      case "ZodNativeEnum":
        // A numeric enum also maps its values back to their names.
        return choiceOf(Object.values<string>(def.values).filter((value) => typeof def.values[value] !== "number"));
      case "ZodArray":
        return {
          type: "array",
          items: inner(def.type),
          ...sizeOf(def.exactLength ?? def.minLength, def.exactLength ?? def.maxLength),
        };
      case "ZodSet":
        return { type: "array", items: inner(def.valueType), uniqueItems: true, ...sizeOf(def.minSize, def.maxSize) };
      case "ZodTuple":
        return tupleOf(def.items.map(inner), def.rest && inner(def.rest));
      case "ZodMap":
        return { type: "array", items: tupleOf([def.keyType, def.valueType].map(inner)) };
      case "ZodRecord":
        return { type: "object", propertyNames: inner(def.keyType), additionalProperties: inner(def.valueType) };
      case "ZodObject":
        return writeObject(def, path);
      case "ZodUnion":
      case "ZodDiscriminatedUnion":
        return { anyOf: [...def.options.values()].map(inner) };
      case "ZodIntersection":
        return { allOf: [def.left, def.right].map(inner) };
      case "ZodNullable":
        return { anyOf: [inner(def.innerType), { type: "null" }] };
      case "ZodDefault":
        return { ...inner(def.innerType), ...defaultOf(def.defaultValue()) };
      case "ZodOptional":
      case "ZodCatch":
      case "ZodReadonly":
        return inner(def.innerType);
      case "ZodEffects":
        return inner(def.schema);
      case "ZodBranded":
        return inner(def.type);
      case "ZodPipeline":
        return inner(def.in);
      case "ZodLazy":
        return inner(def.getter());
      default:
        throw new Error(`${where} is a ${def.typeName}, which a model cannot write`);
    }
  }

  function writeObject({ shape, catchall, unknownKeys }: Zod3Schema["_def"], path: string): JsonSchema {
    const fields = Object.entries<Zod3Schema>(shape());
    const properties = fields.map(([name, field]) => [name, write(field, path ? `${path}.${name}` : name)]);
    const required = fields.filter(([, field]) => !isOptional(field)).map(([name]) => name);
    const others =
      catchall._def.typeName === "ZodNever"
        ? { strict: false, passthrough: {} }[String(unknownKeys)]
        : write(catchall, path);
    return {
      type: "object",
      properties: Object.fromEntries(properties),
      ...(required.length > 0 && { required }),
      ...(others !== undefined && { additionalProperties: others }),
    };
  }

  const written = write(root, "");
  return names.size > 0 ? { ...written, $defs } : written;
}

/** Reads the definition, since zod's own `isOptional` runs the user's refinements. */
function isOptional({ _def: def }: Zod3Schema): boolean {
  if (/^Zod(Optional|Default|Catch|Undefined|Void|Any|Unknown)$/.test(def.typeName)) return true;
  if (def.typeName === "ZodUnion") return def.options.some(isOptional);
  const inner = def.innerType ?? def.schema ?? def.in ?? def.getter?.() ?? (def.typeName === "ZodBranded" && def.type);
  return Boolean(inner) && isOptional(inner);
}

function stringRule({ kind, value, regex }: Check): JsonSchema {
  if (kind === "min") return { minLength: value };
  if (kind === "max") return { maxLength: value };
  if (kind === "length") return { minLength: value, maxLength: value };
  // A pattern has no flags, so one that needs them would tell the model of a stricter rule than the true one.
  if (kind === "regex") return regex && !/[ims]/.test(regex.flags) ? { pattern: regex.source } : {};
  return formats[kind] ? { format: formats[kind] } : {};
}

function numberRule({ kind, value, inclusive }: Check): JsonSchema {
  if (kind === "int") return { type: "integer" };
  if (!Number.isFinite(Number(value))) return {};
  if (kind === "min") return { [inclusive ? "minimum" : "exclusiveMinimum"]: Number(value) };
  if (kind === "max") return { [inclusive ? "maximum" : "exclusiveMaximum"]: Number(value) };
  return { multipleOf: Number(value) };
}

function choiceOf(given: readonly unknown[]): JsonSchema {
  const values = given.filter((value) => value === null || /^(string|number|boolean)$/.test(typeof value));
  if (values.length === 0) return { not: {} };
  const [type, ...others] = new Set(values.map((value) => (value === null ? "null" : typeof value)));
  return { ...(others.length === 0 && { type }), ...(values.length === 1 ? { const: values[0] } : { enum: values }) };
}

function sizeOf(min: { value: number } | null, max: { value: number } | null): JsonSchema {
  return { ...(min && { minItems: min.value }), ...(max && { maxItems: max.value }) };
}

function tupleOf(prefixItems: JsonSchema[], rest?: JsonSchema): JsonSchema {
  const { length } = prefixItems;
  return { type: "array", prefixItems, minItems: length, ...(rest ? { items: rest } : { maxItems: length }) };
}

/** A default that JSON cannot hold, such as a Date, is applied but not shown. */
function defaultOf(value: unknown): JsonSchema {
  return isJson(value) ? { default: structuredClone(value) } : {};
}
