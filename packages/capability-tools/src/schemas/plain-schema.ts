import { isPlainObject, type JsonSchema, typeNameOf } from "@agent/contracts";
import { repairSchema } from "./repair-schema.ts";
import { isZod3 } from "./zod3-schema.ts";

/** The keywords that say something of a value. A schema with none of them allows anything. */
const constrains =
  /^(type|enum|const|format|pattern|required|multipleOf|contains|not|if|propertyNames|dependen\w+|(any|one|all)Of|(exclusiveM|m)(in|ax)imum|(min|max)(Length|Contains)|(min|max|pattern|prefix|unique|additional|unevaluated)(Items|Properties)|properties|items|\$ref|\$dynamicRef)$/;
const annotates =
  /^(\$.*|x-.*|title|description|default|examples|definitions|deprecated|nullable|(read|write)Only|content[A-Z]\w+|then|else)$/;

/**
 * A repaired copy of a JSON Schema. It throws for anything else. A validator ignores the keywords that it does not
 * know, so it would take any object for a schema that allows everything.
 */
export function plainSchemaOf(given: unknown): JsonSchema {
  if (!isPlainObject(given))
    throw new Error(`it is of the type ${typeNameOf(given)}. Give a zod schema or a JSON Schema`);
  if (Object.values(given).some((value) => isZod3(value) || (Object(value)["~standard"] && !isPlainObject(value)))) {
    throw new Error("wrap the fields in z.object({ ... })");
  }
  const keys = Object.keys(given);
  const stray = keys.find((key) => !annotates.test(key));
  if (stray !== undefined && !keys.some((key) => constrains.test(key))) {
    throw new Error(
      `"${stray}" is not a keyword of JSON Schema, so it would allow anything. Put the fields in { type: "object", properties: { ... } }`,
    );
  }
  const schema = JSON.parse(JSON.stringify(given, onlyJson));
  repairSchema(schema);
  return schema;
}

export function isAiSdkSchema(value: unknown): boolean {
  return Symbol.for("vercel.ai.schema") in Object(value);
}

function onlyJson(key: string, value: unknown): unknown {
  if (isAiSdkSchema(value))
    throw new Error(`"${key}" is a schema of the AI SDK, which cannot be part of a JSON Schema`);
  if (Object(value) !== value || Array.isArray(value) || isPlainObject(value)) return value;
  throw new Error(`"${key}" is of the type ${typeNameOf(value)}, and a JSON Schema can hold only JSON`);
}
