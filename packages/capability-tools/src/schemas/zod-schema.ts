import { isJson, isRecord } from "@agent/contracts";
import * as z from "zod";
import { copyZod, type ZodSchema } from "./zod-copy.ts";

// A model writes JSON, which has no Date, bigint, Set or Map. For a zod schema that asks for one, the model is shown a
// JSON type in its place, and what it writes is converted before the schema's own checks run.

type JsonForm = {
  /** What the model is shown. */
  shown: ZodSchema;
  /** Converts a value of that form. Any other value is returned as it is, for the schema to refuse. */
  read(value: unknown): unknown;
  /** What to tell a model that wrote something else. */
  expected: string;
};

// A time without an offset is refused, because its meaning would depend on the machine.
const isoDate = z.union([
  z.iso.datetime({ offset: true }),
  z.iso.datetime({ offset: true, precision: -1 }),
  z.iso.date(),
]);
const digits = /^-?\d+$/;
const pairs = z.array(z.tuple([z.unknown(), z.unknown()]));

function jsonFormOf({ _zod: { def, bag } }: z.core.$ZodTypes): JsonForm | undefined {
  if (def.type === "date" || bag.Class === Date) {
    return {
      shown: z.string().meta({ format: "date-time" }),
      read: (value) => (isoDate.safeParse(value).success ? new Date(value as string) : value),
      expected: "an ISO date, or a date and time with an offset, such as 2030-01-31T09:00:00Z",
    };
  }
  if (bag.Class === URL) {
    return {
      shown: z.string().meta({ format: "uri" }),
      read: (value) => (typeof value === "string" && URL.canParse(value) ? new URL(value) : value),
      expected: "a URL",
    };
  }
  switch (def.type) {
    case "bigint":
      return {
        shown: z.string().regex(digits),
        read: (value) => (typeof value === "string" && digits.test(value) ? BigInt(value) : value),
        expected: "a whole number, written as a string",
      };
    case "set":
      return {
        shown: z.array(def.valueType),
        read: (value) => (Array.isArray(value) ? new Set(value) : value),
        expected: "an array",
      };
    case "map":
      if (def.keyType._zod.def.type === "string") {
        return {
          shown: z.record(def.keyType as z.ZodString, def.valueType),
          read: (value) => (isRecord(value) && !(value instanceof Map) ? new Map(Object.entries(value)) : value),
          expected: "an object",
        };
      }
      return {
        shown: z.array(z.tuple([def.keyType, def.valueType])),
        read: (value) => (pairs.safeParse(value).success ? new Map(value as [unknown, unknown][]) : value),
        expected: "an array of [key, value] pairs",
      };
    default:
      return undefined;
  }
}

/** A schema that accepts the JSON forms of what `schema` accepts, and gives the same output. */
export function readingJson(schema: ZodSchema): ZodSchema {
  return copyZod(schema, (part) => {
    const form = jsonFormOf(part);
    if (!form) return part;
    const coerces = "coerce" in part._zod.def && part._zod.def.coerce === true;
    return z.preprocess((given, context) => {
      const value = form.read(given);
      if (!coerces && isJson(value)) context.addIssue(`Invalid input: expected ${form.expected}`);
      return value;
    }, part);
  });
}

/**
 * The JSON Schema of what `readingJson(schema)` accepts. With `jsonOnly`, a type that JSON lacks is refused instead.
 * It throws, naming the field, for a type that no JSON can stand for.
 */
export function jsonSchemaOfZod(schema: ZodSchema, jsonOnly: boolean): Record<string, unknown> {
  const shown = copyZod(schema, (part) => (jsonOnly ? undefined : jsonFormOf(part)?.shown) ?? shownPart(part));
  const cure = jsonOnly
    ? "The value is stored as JSON, so use a JSON type, such as z.iso.datetime() for a date"
    : "A model can write only JSON, so take a JSON type and convert it with transform()";
  try {
    return z.toJSONSchema(shown, {
      io: "input",
      unrepresentable({ path, message }) {
        const field = path.filter((_, at) => path[at - 1] === "properties").join(".");
        throw new Error(`${field && `${field}: `}${message}. ${cure}`);
      },
    });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Error(
      "its recursion never ends, because each level makes a new schema. Keep the schema in a constant, and refer to that inside z.lazy() or the getter",
    );
  }
}

function shownPart(part: z.core.$ZodTypes): ZodSchema {
  const { def, bag } = part._zod;
  switch (def.type) {
    // The function of `z.custom` can judge any JSON, but no JSON is an instance of a class.
    case "custom":
      return bag.Class ? part : z.unknown();
    case "default":
    case "prefault":
      return isJson(def.defaultValue) ? part : z.optional(def.innerType);
    case "catch":
      return z.lazy(() => def.innerType);
    default:
      return part;
  }
}
