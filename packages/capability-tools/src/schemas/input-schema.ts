import { isRecord, type Json, type JsonSchema, mapSubschemas, type Validation } from "@agent/contracts";
import { withoutDynamicDefaults } from "./dynamic-defaults.ts";
import { jsonSchemaValidator } from "./json-schema-validator.ts";

type Issue = { readonly message: string; readonly path?: readonly (PropertyKey | { key: PropertyKey })[] | undefined };
type Checked<T> = { readonly value: T; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

/** A zod 4 schema, or any other that implements Standard Schema and Standard JSON Schema. */
type TypedSchema<T> = {
  readonly "~standard": {
    /** Checks a value, and gives the parsed value or the issues. */
    readonly validate: (value: unknown) => Checked<T> | Promise<Checked<T>>;
    readonly jsonSchema?: {
      /** The JSON Schema of the values that are accepted, which is what the model is shown. */
      readonly input: (options: {
        /** The dialect of JSON Schema to write. */
        target: "draft-2020-12";
      }) => Record<string, unknown>;
    };
    readonly types?: { readonly output: T } | undefined;
  };
};

/** A zod schema, another Standard Schema, or a plain JSON Schema. */
export type Schema<T> = TypedSchema<T> | (JsonSchema & { "~standard"?: undefined });

export type InputSchema = {
  inputSchema: JsonSchema;
  load?(): Promise<void>;
  validate(input: Json): Validation | Promise<Validation>;
};

/**
 * Gives a typed schema and a JSON Schema the same interface. It throws, or `load` rejects, if the schema cannot be
 * used.
 */
export function inputSchemaOf(schema: TypedSchema<unknown> | JsonSchema): InputSchema {
  if (isTyped(schema)) return fromTyped(schema);
  if (Object.values(schema).some((value) => Object(value)["~standard"]))
    throw new Error("wrap the fields in z.object({ ... })");
  const inputSchema = withJsonTypes(schema);
  return { inputSchema, ...jsonSchemaValidator(inputSchema) };
}

const pythonTypes: Record<string, string> = {
  dict: "object",
  list: "array",
  tuple: "array",
  float: "number",
  int: "integer",
  str: "string",
  bool: "boolean",
};

/**
 * Replaces Python's type names, such as `dict`. Schemas written in Python often have them, and no vendor accepts them.
 */
function withJsonTypes(schema: JsonSchema): JsonSchema {
  const copy = mapSubschemas(schema, withJsonTypes);
  if (copy.type === "any") delete copy.type;
  else if (typeof copy.type === "string" && Object.hasOwn(pythonTypes, copy.type)) copy.type = pythonTypes[copy.type];
  return copy;
}

function isTyped(schema: TypedSchema<unknown> | JsonSchema): schema is TypedSchema<unknown> {
  // The output of z.toJSONSchema has a hidden `~standard` too. It counts as JSON Schema, since the user may have edited
  // it.
  return "~standard" in schema && !Object.hasOwn(schema, "$schema");
}

function fromTyped(schema: TypedSchema<unknown>): InputSchema {
  const standard = schema["~standard"];
  const { jsonSchema } = standard;
  if (!jsonSchema) throw new Error('it has no JSON Schema form; use the z that "belay-agent" exports');
  const generate = (): Record<string, unknown> => jsonSchema.input({ target: "draft-2020-12" });
  const { $schema: _dialect, ...inputSchema } = withoutDynamicDefaults(generate);
  return {
    inputSchema,
    validate(input) {
      const checked = standard.validate(input);
      return checked instanceof Promise ? checked.then(toValidation) : toValidation(checked);
    },
  };
}

function toValidation(checked: Checked<unknown>): Validation {
  if (!checked.issues) return { ok: true, value: checked.value };
  const problems = checked.issues.map(({ path = [], message }) => {
    const where = path.map((step) => String(isRecord(step) ? step.key : step)).join(".");
    return where === "" ? message : `${where}: ${message}`;
  });
  return { ok: false, problems };
}
