import { readReply } from "@agent/capability-tools";
import { type Answer, BelayError, type Interrupt, type Json, type JsonSchema } from "@agent/contracts";
import { given } from "@agent/contracts/options";
import * as z from "zod";
import { asJson } from "./as-json.ts";
import { required } from "./fields.ts";

const by = z.string().min(1).optional();
const answerSchema = z.discriminatedUnion(
  "type",
  [
    z.strictObject({ type: z.literal("approve"), input: z.record(z.string(), z.unknown()).optional(), by }),
    z.strictObject({ type: z.literal("deny"), reason: z.string().optional(), by }),
    z.strictObject({ type: z.literal("happened"), output: z.unknown().optional(), by }),
    z.strictObject({ type: z.literal("not-happened"), by }),
    z.strictObject({ type: z.literal("reply"), value: required("this is missing."), by }),
  ],
  { error: "this must be one of: approve, deny, happened, not-happened, reply." },
);

export function toAnswer(answer: Answer): Answer {
  return asJson(given(answerSchema, answer, "The answer"), "The answer") as Answer;
}

/**
 * Converts a reply to its question's schema, and leaves any other answer as it is. Throws `invalid_input` if the reply
 * does not fit.
 */
export async function convertReply(answer: Answer, { id, schema }: Interrupt): Promise<Answer> {
  if (answer.type !== "reply" || !schema) return answer;
  const reply = await readReply(answer.value as Json, schema as JsonSchema);
  if (reply.ok) return { ...answer, value: reply.value };
  const message = `The reply does not fit question ${id}: ${reply.problems.slice(0, 10).join("; ")}. Nothing was changed. Reply again.`;
  throw new BelayError("invalid_input", message);
}
