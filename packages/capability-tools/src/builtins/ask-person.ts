import { BelayError, type JsonSchema, messageOf, type Question, type Tool, ToolError } from "@agent/contracts";
import * as z from "zod";
import { inputSchemaOf, type Schema } from "../schemas/input-schema.ts";
import { jsonSchemaValidator } from "../schemas/json-schema-validator.ts";
import { tool } from "../tool.ts";

/** What `builtins.askPerson` takes. */
export type AskPersonOptions = {
  /** The tool's name. Default: `ask_person`. */
  name?: string;
  /** Replaces the text that tells the model when to ask. */
  description?: string;
  /** The schema that every reply must fit. Without it, the model may give a schema with its question. */
  schema?: Schema<unknown>;
  /** After this long, the model is told that nobody replied. Default: no limit. */
  timeoutMs?: number;
};

const optionsSchema = z.strictObject({
  name: z.string().optional(),
  description: z.string().optional(),
  schema: z.custom((value) => Object(value) === value, "expected a zod schema or a JSON Schema").optional(),
  // In a config file the number may come from a variable, and so as text.
  timeoutMs: z
    .union([z.number(), z.string().transform(Number)])
    .pipe(z.number().positive())
    .optional(),
});

const question = z.string().trim().min(1).describe("The whole question. The person may not see the conversation.");
const replySchema = z
  .record(z.string(), z.unknown())
  .optional()
  .describe(
    'A JSON Schema for the reply, such as {"enum":["yes","no"]} or {"type":"integer"}. Leave it out for free text.',
  );

/**
 * The tool `ask_person`, with which the model asks a person a question. The run pauses, and the reply is the call's
 * result.
 *
 * @example
 * ```ts
 * import { agent, builtins } from "belay-agent";
 *
 * const planner = agent({
 *   name: "trips",
 *   model: "auto",
 *   tools: [builtins.askPerson({ timeoutMs: 3_600_000 })],
 * });
 * ```
 */
export function askPerson(options: AskPersonOptions = {}): Tool {
  const refuse = (problem: string): BelayError =>
    new BelayError("invalid_config", `askPerson is not valid: ${problem}.`);
  const { data, error } = optionsSchema.safeParse(options);
  const [issue] = error?.issues ?? [];
  if (issue) throw refuse(`${issue.path.join(".") || "options"}: ${issue.message}`);
  let fixed: ReturnType<typeof inputSchemaOf> | undefined;
  try {
    fixed = options.schema && inputSchemaOf(options.schema);
  } catch (error) {
    throw refuse(`schema: ${messageOf(error)}`);
  }

  const descriptor = tool<{ question: string }>({
    name: options.name ?? "ask_person",
    description:
      options.description ??
      "Ask a person one question and wait for the reply, which can take hours. Use it for a fact or a choice that only a person can give. Do not use it for what another tool can find out, or to get a call approved.",
    input: fixed ? z.object({ question }) : z.object({ question, schema: replySchema }),
    effect: "read",
    execute() {
      throw new ToolError("Only a person can answer this.");
    },
  });
  return {
    ...descriptor,
    load: async () => fixed?.load?.().catch((error) => Promise.reject(refuse(`schema: ${messageOf(error)}`))),
    async question(input): Promise<Question> {
      const { question: message, schema } = input as { question: string; schema?: JsonSchema };
      if (schema) await assertUsable(schema);
      return { message, schema: fixed?.inputSchema ?? schema, timeoutMs: data?.timeoutMs };
    },
  };
}

async function assertUsable(schema: JsonSchema): Promise<void> {
  try {
    // A regular expression or a reference that a model wrote could take unbounded time to check.
    const text = JSON.stringify({ ...schema, $schema: undefined });
    const keyword = /[{,]"((?:pattern|\$\w+)(?=":")|patternProperties)/.exec(text)?.[1];
    if (keyword) throw new Error(`${keyword} is not allowed`);
    await jsonSchemaValidator(schema, { once: true }).load();
  } catch (error) {
    const message = `The schema cannot be used: ${messageOf(error)}. Nobody was asked. Correct it, or leave it out.`;
    throw new ToolError(message, { code: "invalid_arguments" });
  }
}
