import { type Answer, isRecord } from "@agent/contracts";
import type { Input } from "@agent/interface";
import { identifier, listOf, userSchema } from "@agent/interface/host";
import * as z from "zod";
import { most } from "../intake/limits.ts";

// The schemas of the JSON that the routes take and give. They are loose where the runtime does its own validation.

const source = {
  mediaType: z.string(),
  data: z.string().optional().describe("Base64, or a data: URL."),
  url: z.string().optional(),
};
const part = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text: z.string() }),
  z.strictObject({ type: z.literal("image"), ...source }),
  z.strictObject({ type: z.literal("file"), ...source, name: z.string().optional() }),
]);
const parts = listOf(z.array(part), most.parts);
const message = z.strictObject({ role: z.enum(["user", "assistant"]), content: z.union([z.string(), parts]) });

/** It does not take a list of messages for bad parts, so an error is about the form that was meant. */
const partsOnly = z.preprocess(
  (list) => (Array.isArray(list) && isRecord(list[0]) && "role" in list[0] ? null : list),
  parts,
);

/** A client cannot speak as the system or as a tool, or say that a call was made. */
const inputForms = [z.string(), partsOnly, listOf(z.array(message), most.messages)] as const;
const wrongInput =
  "give text, a list of text, image and file parts, or a list of user and assistant messages made of those.";

export const inputSchema = z.union(inputForms, { error: wrongInput }) as z.ZodType<Input>;

/** A body's `user`. It has been checked and applied by the time that a route is given the body. */
export const userField = userSchema.nullish().describe("Who the run is for. It needs the permission delegate.");

export const startSchema = z.strictObject({
  agent: identifier,
  input: (z.union([...inputForms, z.record(z.string(), z.unknown())], { error: wrongInput }) as z.ZodType<Input>)
    .nonoptional()
    .describe("An object is for a flow that has a schema for its input."),
  session: identifier.optional(),
  runId: identifier.optional().describe("Repeating a request with the same one gives the same run."),
  data: z.unknown().optional(),
  scope: identifier.optional().describe("Only for a key that has none."),
  user: userField,
  namespace: z
    .enum(["scope", "user"])
    .optional()
    .describe("Whose names session and runId are. By default, the key's own."),
});

export const forkSchema = z.strictObject({
  at: z.int().min(1),
  input: inputSchema.optional(),
  child: identifier.optional(),
  model: z.string().optional().describe("As provider/id. It needs the permission admin."),
  instructions: z.string().optional().describe("In place of the agent's own. They need the permission admin."),
  runId: identifier.optional().describe("Repeating a request with the same one gives the same fork."),
});

const limit = z.number().optional();
export const limitsSchema = z.strictObject({
  steps: limit,
  modelCalls: limit,
  tokens: limit,
  costUsd: limit,
  durationMs: limit,
  corrections: limit,
  repeats: limit,
  depth: limit,
});

const by = z.string().optional().describe("Ignored: it is the key's name.");
export const answerSchema: z.ZodType<Answer> = z.discriminatedUnion(
  "type",
  [
    z.strictObject({ type: z.literal("approve"), input: z.record(z.string(), z.unknown()).optional(), by }),
    z.strictObject({ type: z.literal("deny"), reason: z.string().optional(), by }),
    z.strictObject({ type: z.literal("happened"), output: z.unknown().optional(), by }),
    z.strictObject({ type: z.literal("not-happened"), by }),
    z.strictObject({ type: z.literal("reply"), value: z.unknown(), by }),
  ],
  { error: "this must be one of: approve, deny, happened, not-happened, reply." },
);

export const whole = z.coerce.number<string>().int().min(1);

export const paging = {
  scope: identifier.optional(),
  limit: whole.max(1_000, "this must be at most 1000.").default(100),
  cursor: identifier.optional().describe("The nextCursor of the page before."),
};

/** The query of a route that reads one thing. It refuses the parameters that a client could expect to work there. */
export const byIdQuery = z
  .looseObject({})
  .refine(({ wait = "false" }) => wait === "false", "only a POST takes wait. To follow a run, stream its events.")
  .refine(({ scope }) => scope === undefined, "an id is looked up in all that the key can reach. Leave scope out.");

export const statusSchema = z.enum(["queued", "running", "paused", "done", "failed", "cancelled"]);

const problem = z.object({ code: z.string(), message: z.string() });
export const errorSchema = z.object({
  error: problem.extend({
    runId: z.string().optional().describe("The run that the error is about, if one is stored or may be."),
  }),
});

export const interruptSchema = z.object({
  id: z.string(),
  kind: z.enum(["approval", "unknown-outcome", "question"]),
  message: z.string(),
  session: z.string(),
  runId: z.string(),
  rootRunId: z.string(),
  tool: z.string().optional(),
  input: z.unknown().optional().describe("For an approval, exactly what would run."),
  schema: z.looseObject({}).optional(),
  expiresAt: z.string().optional(),
});

const actionSchema = z.object({
  callId: z.string(),
  tool: z.string(),
  input: z.unknown(),
  status: z.enum(["done", "failed", "denied", "pending", "unknown", "undone"]),
});

export const runSchema = z.object({
  runId: z.string(),
  session: z.string(),
  status: statusSchema,
  output: z.unknown().optional(),
  error: problem.optional(),
  wakesAt: z.string().optional(),
  usage: z
    .object({
      modelCalls: z.number(),
      toolCalls: z.number(),
      inputTokens: z.number(),
      outputTokens: z.number(),
      costUsd: z.number().nullable(),
    })
    .optional()
    .describe("Left out for the permission chat."),
  interrupts: z.array(interruptSchema),
  actions: z.array(actionSchema).describe("The calls of the run and its children that are not reads, in order."),
  agent: z.string(),
  scope: z.string().optional(),
  user: z.string().optional().describe("The id of the run's user."),
  traceId: z.string().optional().describe("Left out for the permission chat."),
  title: z.string(),
  createdAt: z.string(),
  updatedAt: z.string(),
  stalled: z.literal(true).optional(),
  cancelling: z.literal(true).optional().describe("The run has been cancelled, and waits for work that has started."),
  imported: z.literal(true).optional(),
  consolidates: z.literal(true).optional().describe("The run distils its session into memories."),
  withheld: z.literal(true).optional().describe("The key may not read this run, so its content is left out."),
});

export function pageSchema(item: z.ZodType): z.ZodType {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}
