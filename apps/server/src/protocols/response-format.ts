import { isDeepStrictEqual } from "node:util";
import {
  BelayError,
  isRecord,
  type Json,
  type JsonSchema,
  mapSubschemas,
  messageOf,
  type Outcome,
  parseJson,
} from "@agent/contracts";
import { jsonIn, parseExact, readReply } from "@agent/interface/host";
import * as z from "zod";
import { invalid } from "../errors.ts";
import { outcomeText } from "./reply.ts";
import { assertQuickToCheck, assertSmallSchema } from "./schema-cost.ts";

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
      try {
        return await fitted(jsonIn(text), schema);
      } catch (cause) {
        throw new BelayError(
          "wrong_format",
          `Run ${outcome.runId} is done, and any writes of its have been made, but its answer does not fit the response_format: ${messageOf(cause)}. Give the agent an output schema, so that such an answer is corrected.`,
        );
      }
    },
  };
}

/**
 * The text itself if it fits. Otherwise it is converted as a tool's arguments are, so that `"5"` can be a number. Throws
 * an error that says why if that does not make it fit either.
 */
async function fitted(text: string, given: JsonSchema | undefined): Promise<string> {
  const answer = parseJson(text);
  if (!isRecord(answer)) throw new Error("it is not a JSON object");
  if (!given) return text;
  const schema = withoutDefaults(given);
  assertQuickToCheck(schema, answer);
  const checked = await readReply(answer, schema);
  if (checked.ok && isDeepStrictEqual(checked.value, answer)) return text;
  // The answer will be written anew, so it is read again in a way that lets no number lose a digit.
  const respelled = new Set<number>();
  const converted = checked.ok ? await readReply(parseExact(text, respelled), schema, respelled) : checked;
  if (converted.ok) return JSON.stringify(converted.value);
  throw new Error(converted.problems.slice(0, 10).join("; "));
}

/** The validator would fill in a default, and so put words in the model's mouth. */
function withoutDefaults({ default: _, ...schema }: JsonSchema): JsonSchema {
  return mapSubschemas(schema, withoutDefaults);
}

async function assertUsable(schema: JsonSchema): Promise<void> {
  try {
    if ((schema.type ?? "object") !== "object") throw new Error('its type must be "object"');
    assertSmallSchema(schema);
    assertQuickToCheck(schema, {});
    // One client's regular expression could keep the server busy for everyone.
    if (/"(pattern":"|patternProperties":)/.test(JSON.stringify(schema)))
      throw new Error("the server runs no client's pattern. Remove it, or give the agent an output schema");
    await readReply({}, withoutDefaults(schema));
  } catch (cause) {
    throw invalid(`The schema in response_format cannot be used: ${messageOf(cause)}.`);
  }
}
