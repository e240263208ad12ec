import { isPlainObject, isRecord } from "@agent/contracts";
import * as z from "zod";
import { misnamedMember } from "./class-members.ts";
import type { Schema } from "./schemas/input-schema.ts";

const aFunction = z.custom((value) => typeof value === "function", "expected a function");

const optionsSchema = z.strictObject({
  name: z.string().regex(/^[\p{L}\p{N}_.:/-]{1,128}$/u, "use up to 128 letters, digits and _ - . : /"),
  description: z.string(),
  input: z
    .custom<Schema<unknown>>((value) => Object(value) === value, "expected a zod object or a JSON Schema")
    .optional(),
  effect: z.enum(["read", "idempotent", "write"]).optional(),
  timeoutMs: z.number().positive().optional(),
  needsApproval: z.union([z.boolean(), aFunction], "expected true, false or a function").optional(),
  approvalTimeoutMs: z.number().positive().optional(),
  reconcile: aFunction.optional(),
  settleMs: z.number().min(0).optional(),
  version: z.string().optional(),
  untrusted: z.boolean().optional(),
  allowAfterUntrusted: z.boolean().optional(),
  visible: z.boolean().optional(),
  key: aFunction.optional(),
  execute: aFunction,
});

const optionNames = Object.keys(optionsSchema.shape);

/**
 * The options that were given to `tool()`, with each function bound to the object that was given. Throws what `refuse`
 * makes of the first problem.
 */
export function checkedOptions(given: unknown, refuse: (problem: string) => Error): z.infer<typeof optionsSchema> {
  const isInstance = isRecord(given) && !isPlainObject(given);
  const slip = isInstance && misnamedMember(given, optionNames);
  if (slip) throw refuse(slip);

  const options = isInstance
    ? Object.fromEntries(optionNames.filter((name) => name in given).map((name) => [name, given[name]]))
    : given;
  const { data, error } = optionsSchema.safeParse(options);
  if (error) {
    const [issue] = error.issues;
    throw issue?.code === "unrecognized_keys"
      ? refuse(`it has no option "${issue.keys[0]}"; the options are ${optionNames.join(", ")}`)
      : refuse(`${issue?.path.join(".") || "options"}: ${issue?.message}`);
  }

  // Some libraries' schemas are functions, and a bound copy would lose their properties.
  const functions = Object.entries(data).filter(([name, value]) => name !== "input" && typeof value === "function");
  return { ...data, ...Object.fromEntries(functions.map(([name, value]) => [name, Object(value).bind(given)])) };
}
