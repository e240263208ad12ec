import { isRecord, type Json, type JsonSchema, messageOf, type Validation } from "@agent/contracts";
import { withoutDynamicDefaults } from "./dynamic-defaults.ts";
import { jsonSchemaValidator } from "./json-schema-validator.ts";
import { isAiSdkSchema, plainSchemaOf } from "./plain-schema.ts";
import { type AiSdkResult, validateRevived } from "./revive-values.ts";
import type { ZodSchema } from "./zod-copy.ts";
import { jsonSchemaOfZod, readingJson } from "./zod-schema.ts";
import { isZod3, jsonSchemaOfZod3, type Zod3Schema } from "./zod3-schema.ts";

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
        target: "draft-2020-12" | "draft-07";
      }) => Record<string, unknown>;
    };
    readonly types?: { readonly output: T } | undefined;
  };
};

/** What the AI SDK's `jsonSchema()` and `zodSchema()` return. */
type AiSdkSchema<T> = {
  /** Never set. It only carries the type of the value. */
  readonly _type: T;
  /** The JSON Schema that the model is shown. */
  readonly jsonSchema: unknown;
  /** Checks a value, and gives the parsed value or an error. */
  readonly validate?: ((value: unknown) => AiSdkResult | PromiseLike<AiSdkResult>) | undefined;
};

/** A zod schema, another Standard Schema, a schema of the AI SDK, or a plain JSON Schema. */
export type Schema<T> = TypedSchema<T> | Zod3Schema<T> | AiSdkSchema<T> | (JsonSchema & { "~standard"?: undefined });

export type InputSchema = {
  inputSchema: JsonSchema;
  /** Set if `validate` runs the schema's own code, which may refuse or change a value that fits `inputSchema`. */
  hasOwnCode?: true;
  load?(): Promise<void>;
  validate(input: Json): Validation | Promise<Validation>;
};

/**
 * Gives every kind of schema the same interface. It throws, or `load` rejects, if the schema cannot be used. Set
 * `jsonOnly` if the validated value is to be stored as JSON, so that a zod type such as `z.date()` is refused.
 */
export function inputSchemaOf(schema: Schema<unknown>, { jsonOnly = false } = {}): InputSchema {
  if (isAiSdkSchema(schema)) return fromAiSdk(schema as AiSdkSchema<unknown>);
  if (isZod3(schema)) return fromZod3(schema, jsonOnly);
  if (!isTyped(schema)) return fromJsonSchema(schema);
  return "_zod" in schema ? fromZod(schema as TypedSchema<unknown> & ZodSchema, jsonOnly) : fromTyped(schema);
}

function isTyped(schema: object): schema is TypedSchema<unknown> {
  // The output of z.toJSONSchema has a hidden `~standard` too. It counts as JSON Schema, since the user may have edited
  // it.
  return "~standard" in schema && !Object.hasOwn(schema, "$schema");
}

function fromJsonSchema(schema: unknown): InputSchema {
  const inputSchema = plainSchemaOf(schema);
  return { inputSchema, ...jsonSchemaValidator(inputSchema) };
}

function fromZod(schema: TypedSchema<unknown> & ZodSchema, jsonOnly: boolean): InputSchema {
  try {
    return fromTyped(schema);
  } catch {
    // zod writes no JSON Schema for types such as `z.date()`, for some recursive schemas, or in zod/mini.
    return fromTyped(readingJson(schema), () => jsonSchemaOfZod(schema, jsonOnly));
  }
}

function fromTyped(
  schema: TypedSchema<unknown>,
  generate = (): Record<string, unknown> => {
    const standard = schema["~standard"];
    if (!standard.jsonSchema) throw new Error('it has no JSON Schema form; use the z that "belay-agent" exports');
    return standard.jsonSchema.input({ target: "draft-2020-12" });
  },
): InputSchema {
  const { $schema: _dialect, ...inputSchema } = withoutDynamicDefaults(generate(), generate);
  return {
    inputSchema,
    hasOwnCode: true,
    validate(input) {
      const checked = hasAsyncParse(schema) ? parsedAsync(schema, input) : schema["~standard"].validate(input);
      return checked instanceof Promise ? checked.then(toValidation) : toValidation(checked);
    },
  };
}

type AsyncParser = {
  safeParseAsync(value: unknown): Promise<{ data?: unknown; error?: { issues: readonly Issue[] } }>;
};

function hasAsyncParse(schema: object): schema is AsyncParser {
  return "_zod" in schema && "safeParseAsync" in schema;
}

/**
 * zod's Standard Schema method first tries a schema synchronously, and drops the promise of an async refinement. If that
 * refinement throws, the dropped promise ends the process.
 */
async function parsedAsync(schema: AsyncParser, input: Json): Promise<Checked<unknown>> {
  const { data, error } = await schema.safeParseAsync(input);
  return error ? { issues: error.issues } : { value: data };
}

function fromAiSdk(schema: AiSdkSchema<unknown>): InputSchema {
  const jsonSchema = jsonSchemaInside(schema);
  if (typeof Object(jsonSchema).then === "function") {
    throw new Error("the AI SDK's jsonSchema() was given a promise. Await it first");
  }
  const plain = fromJsonSchema(jsonSchema);
  const validateOwn = schema.validate?.bind(schema);
  if (!validateOwn) return plain;
  // A JSON Schema that zod wrote only approximates the zod schema, so it is left to `validate` to judge.
  const fromZod = (jsonSchema as Partial<TypedSchema<unknown>>)["~standard"]?.jsonSchema;
  if (fromZod) withoutDynamicDefaults(plain.inputSchema, () => fromZod.input({ target: "draft-07" }));
  return {
    inputSchema: plain.inputSchema,
    hasOwnCode: true,
    load: fromZod ? undefined : plain.load,
    async validate(input) {
      const fit = fromZod ? undefined : await plain.validate(input);
      if (fit?.ok === false) return fit;
      return validationOf(await validateRevived(validateOwn, input));
    },
  };
}

function fromZod3(schema: Zod3Schema, jsonOnly: boolean): InputSchema {
  const generate = (): JsonSchema => jsonSchemaOfZod3(schema, jsonOnly);
  async function parse(value: unknown): Promise<AiSdkResult> {
    const result = await schema.safeParseAsync(value);
    return result.success ? { success: true, value: result.data } : result;
  }
  return {
    inputSchema: withoutDynamicDefaults(generate(), generate),
    hasOwnCode: true,
    validate: async (input) => validationOf(await validateRevived(parse, input)),
  };
}

function validationOf(result: AiSdkResult): Validation {
  if (result.success) return { ok: true, value: result.value };
  const { issues } = Object(result.error);
  return toValidation({ issues: Array.isArray(issues) ? issues : [{ message: messageOf(result.error) }] });
}

/** The AI SDK writes the JSON Schema when it is first read, and zod 4 then throws for a type such as `z.date()`. */
function jsonSchemaInside(schema: AiSdkSchema<unknown>): unknown {
  try {
    return schema.jsonSchema;
  } catch (error) {
    throw new Error(
      `the AI SDK could not write its JSON Schema: ${messageOf(error)}. Give the zod schema itself, without zodSchema() around it`,
    );
  }
}

function toValidation(checked: Checked<unknown>): Validation {
  if (!checked.issues) return { ok: true, value: checked.value };
  const problems = checked.issues.map(({ path = [], message }) => {
    const where = path.map((step) => String(isRecord(step) ? step.key : step)).join(".");
    return where === "" ? message : `${where}: ${message}`;
  });
  return { ok: false, problems };
}
