import { BelayError, type Json, type JsonSchema, messageOf, type Outcome, type OutputSchema } from "@agent/contracts";
import { outputSchemaOf, readReply } from "@agent/interface/host";
import * as z from "zod";
import { invalid } from "../errors.ts";
import { outcomeText } from "./reply.ts";

const jsonSchema = z.object({
  name: z.string().optional(),
  description: z.string().nullish(),
  schema: z.record(z.string(), z.unknown()).optional(),
});

export const responseFormatSchema = z.discriminatedUnion(
  "type",
  [
    z.object({ type: z.literal("text") }),
    z.object({ type: z.literal("json_object") }),
    z.object({ type: z.literal("json_schema"), json_schema: jsonSchema }),
  ],
  { error: "this must be text, json_object or json_schema." },
);

/** The JSON that a client asked for with OpenAI's `response_format`. */
export type JsonFormat = {
  /** What the model is told. */
  instruction: string;
  /** The answer of a run that is done or paused, as JSON text. Throws `wrong_format` if it has none that fits. */
  answerOf(outcome: Outcome<Json>): Promise<string>;
};

let anyObject: Promise<OutputSchema> | undefined;

/** Undefined if the client asked for text. Throws `invalid_input` if its schema cannot be used. */
export async function jsonFormatOf(
  format: z.infer<typeof responseFormatSchema> | null | undefined,
): Promise<JsonFormat | undefined> {
  if (!format || format.type === "text") return undefined;
  const { schema, description } = format.type === "json_schema" ? format.json_schema : {};
  if (schema) await assertUsable(schema);
  const lines = [
    "Give your final answer to the next message as one JSON object, with nothing before or after it.",
    description,
    schema && `It must fit this schema:\n${JSON.stringify(schema)}`,
  ];
  return {
    instruction: lines.filter(Boolean).join("\n"),
    async answerOf(outcome) {
      const text = outcomeText(outcome);
      if (outcome.status === "paused")
        throw new BelayError("wrong_format", `There is no answer in the response_format yet. ${text}`);
      anyObject ??= outputSchemaOf({ type: "object" });
      const object = await (await anyObject).read(text);
      const answer = object.ok && schema ? await readReply(object.value as Json, schema) : object;
      if (answer.ok) return JSON.stringify(answer.value);
      throw new BelayError(
        "wrong_format",
        `Run ${outcome.runId} is done, and any writes of its have been made, but its answer does not fit the response_format: ${answer.problems.slice(0, 10).join("; ")}. Give the agent an output schema, so that such an answer is corrected.`,
      );
    },
  };
}

async function assertUsable(schema: JsonSchema): Promise<void> {
  try {
    if ((schema.type ?? "object") !== "object") throw new Error('its type must be "object"');
    // One client's regular expression could keep the server busy for everyone.
    if (/"(pattern":"|patternProperties":)/.test(JSON.stringify(schema)))
      throw new Error("the server runs no client's pattern. Remove it, or give the agent an output schema");
    await readReply({}, schema);
  } catch (cause) {
    throw invalid(`The schema in response_format cannot be used: ${messageOf(cause)}.`);
  }
}
