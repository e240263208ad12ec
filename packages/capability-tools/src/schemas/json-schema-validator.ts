import type { Json, JsonSchema, Validation } from "@agent/contracts";
import type { ErrorObject, ValidateFunction } from "ajv";

type Compiler = { compile(schema: JsonSchema): ValidateFunction };

type Validator = { load(): Promise<void>; validate(input: Json): Promise<Validation> };

const dialects = {
  "draft-07": async () => (await import("ajv")).Ajv,
  "2019-09": async () => (await import("ajv/dist/2019.js")).Ajv2019,
  "2020-12": async () => (await import("ajv/dist/2020.js")).Ajv2020,
};

type Dialect = keyof typeof dialects;

/**
 * Validates by JSON Schema. ajv is loaded on first use, so that those who write only zod never pay for it. The shared
 * ajv instance keeps every schema in memory, so set `once` for a schema that is used only once.
 */
export function jsonSchemaValidator(schema: JsonSchema, { once = false } = {}): Validator {
  let compiled: Promise<ValidateFunction> | undefined;
  const validator = (): Promise<ValidateFunction> => (compiled ??= compile(schema, once));
  return {
    load: async () => void (await validator()),
    async validate(input) {
      const check = await validator();
      // A copy, because ajv writes defaults into it.
      const value = structuredClone(input);
      const errors = check(value) ? [] : (check.errors ?? []).filter((error) => !dropsDefault(error, value, input));
      return errors.length === 0 ? { ok: true, value } : { ok: false, problems: errors.map(describe) };
    },
  };
}

/**
 * If the error is about a default that ajv filled in, this removes that default and returns true. A default that breaks
 * its own schema, such as `null` for a string, means "none", and the model could not correct it.
 */
function dropsDefault({ instancePath }: ErrorObject, filled: unknown, given: unknown): boolean {
  let [holder, original] = [filled, given];
  for (const step of instancePath.split("/").slice(1)) {
    const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
    if (!Object.hasOwn(Object(original), key)) return Reflect.deleteProperty(Object(holder), key);
    [holder, original] = [Object(holder)[key], Object(original)[key]];
  }
  return false;
}

async function compile({ $schema: dialect, ...given }: JsonSchema, once: boolean): Promise<ValidateFunction> {
  const compilerFor = once ? createCompiler : sharedCompiler;
  // ajv finds `$ref: "#"` only in a schema that has an id.
  const schema = { $id: "https://belay.invalid/schema", ...given };
  if (/draft-0\d/.test(String(dialect))) return (await compilerFor("draft-07")).compile(schema);
  if (String(dialect).includes("2019-09")) return (await compilerFor("2019-09")).compile(schema);
  try {
    return (await compilerFor("2020-12")).compile(schema);
  } catch (error) {
    if (dialect !== undefined) throw error;
    // Schemas that name no dialect often write tuples the older way.
    return (await compilerFor("draft-07")).compile(schema);
  }
}

const compilers = new Map<string, Promise<Compiler>>();

function sharedCompiler(dialect: Dialect): Promise<Compiler> {
  const compiler = compilers.get(dialect) ?? createCompiler(dialect);
  compilers.set(dialect, compiler);
  return compiler;
}

async function createCompiler(dialect: Dialect): Promise<Compiler> {
  const Ajv = await dialects[dialect]();
  const { fullFormats } = await import("ajv-formats/dist/formats.js");
  return new Ajv({
    strict: false,
    allErrors: true,
    useDefaults: true,
    // Otherwise every object would seem to have fields such as `constructor`.
    ownProperties: true,
    addUsedSchema: false,
    logger: false,
    formats: fullFormats,
  });
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const where = instancePath.slice(1).replaceAll("/", ".");
  const detail: unknown = params.allowedValues ?? params.allowedValue ?? params.additionalProperty;
  return `${where === "" ? "" : `${where}: `}${message}${detail === undefined ? "" : ` (${JSON.stringify(detail)})`}`;
}
