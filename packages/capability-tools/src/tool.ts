import { BelayError, type Effect, type JsonSchema, messageOf, type Tool, type ToolContext } from "@agent/contracts";
import * as z from "zod";
import { type InputSchema, inputSchemaOf, type TypedSchema } from "./schemas/input-schema.ts";

export type ToolOptions<Input> = {
  name: string;
  /** What it does, when to use it and when not to. The model chooses by this. */
  description: string;
  /** A zod object or a JSON Schema. Default: no arguments. */
  input?: TypedSchema<Input> | (JsonSchema & { "~standard"?: undefined });
  /** Default: `write`, which is never attempted twice without a decision. */
  effect?: Effect;
  /** Default: 60 seconds. */
  timeoutMs?: number;
  /** Change it when the tool's meaning changes but its schema does not. */
  version?: string;
  /** What makes two calls the same call. Default: all of the arguments. */
  key?: (input: NoInfer<Input>) => string;
  /** A string reaches the model as it is, anything else as JSON. Throw a `ToolError` when nothing was changed. */
  execute: (input: NoInfer<Input>, context: ToolContext) => unknown;
};

const aFunction = z.custom((value) => typeof value === "function", "expected a function");

const optionsSchema = z.strictObject({
  name: z.string().regex(/^[A-Za-z_][\w-]{0,63}$/, "use up to 64 letters, digits, _ and -, starting with a letter"),
  description: z.string(),
  input: z.custom((value) => Object(value) === value, "expected a zod object or a JSON Schema").optional(),
  effect: z.enum(["read", "idempotent", "write"]).optional(),
  timeoutMs: z.number().positive().optional(),
  version: z.string().optional(),
  key: aFunction.optional(),
  execute: aFunction,
});

/** Defines a tool. Throws `invalid_config` for an option that it does not know, so that a typo cannot drop a safeguard. */
export function tool<Input = Record<string, unknown>>(options: ToolOptions<Input>): Tool {
  const refuse = (problem: string): BelayError =>
    new BelayError("invalid_config", `Tool "${options?.name}" is not valid: ${problem}.`);
  const badInput = (error: unknown): BelayError => refuse(`input: ${messageOf(error)}`);

  const [issue] = optionsSchema.safeParse(options).error?.issues ?? [];
  if (issue?.code === "unrecognized_keys") {
    throw refuse(`it has no option "${issue.keys[0]}"; the options are ${Object.keys(optionsSchema.shape).join(", ")}`);
  }
  if (issue) throw refuse(`${issue.path.join(".") || "options"}: ${issue.message}`);

  let input: InputSchema;
  try {
    input = inputSchemaOf(options.input ?? z.object({}));
    if (Object.values(input.inputSchema).some((value) => Object(value)["~standard"])) {
      throw new Error("wrap the fields in z.object({ ... })");
    }
  } catch (error) {
    throw badInput(error);
  }

  return {
    name: options.name,
    description: options.description,
    inputSchema: input.inputSchema,
    effect: options.effect ?? "write",
    timeoutMs: options.timeoutMs ?? 60_000,
    version: options.version,
    load: async () => input.load?.().catch((error) => Promise.reject(badInput(error))),
    validate: input.validate,
    key: options.key as Tool["key"],
    execute: options.execute as Tool["execute"],
  };
}
