import {
  BelayError,
  type ContentPart,
  type FilePart,
  type ImagePart,
  isRecord,
  type Json,
  type Message,
  messageOf,
  pairingFault,
  type RunOptions,
  textPart,
  visibleMessages,
} from "@agent/contracts";
import { given, identifier, limitsSchema, listOf } from "@agent/contracts/options";
import { normalizeAttachment } from "@agent/infra";
import * as z from "zod";
import { asJson } from "./as-json.ts";
import { toolNames } from "./guard-options.ts";
import { userSchema } from "./user.ts";

/** Text, the parts of one message, or several messages. A message's content may be plain text. */
export type Input =
  string | readonly ContentPart[] | readonly (Message | { role: "system" | "user" | "assistant"; content: string })[];

const vendor = z.strictObject({ provider: z.string(), model: z.string(), data: z.json() }).optional();
const text = z.strictObject({ type: z.literal("text"), text: z.string(), vendor });
const source = { mediaType: z.string(), data: z.string().optional(), url: z.string().optional() };
const hasOneSource = ({ data, url }: { data?: string; url?: string }): boolean =>
  (data === undefined) !== (url === undefined);
const givenPart = z.discriminatedUnion("type", [
  text,
  z.strictObject({ type: z.literal("image"), ...source }).refine(hasOneSource, "give either data or url."),
  z
    .strictObject({ type: z.literal("file"), ...source, name: z.string().optional() })
    .refine(hasOneSource, "give either data or url."),
]);
const contentPart = givenPart.transform((part, context) => {
  try {
    return part.type === "text" ? part : normalizeAttachment(part as ImagePart | FilePart);
  } catch (error) {
    context.addIssue(messageOf(error));
    return z.NEVER;
  }
});
const assistantPart = z.discriminatedUnion("type", [
  text,
  z.strictObject({ type: z.literal("reasoning"), text: z.string(), vendor }),
  z.strictObject({ type: z.literal("call"), id: z.string(), name: z.string(), arguments: z.string(), vendor }),
]);
const resultPart = z.strictObject({
  type: z.literal("result"),
  callId: z.string(),
  name: z.string(),
  content: listOf(z.array(contentPart)),
  isError: z.boolean().default(false),
});
const contentOf = (part: z.ZodType): z.ZodType =>
  z.preprocess((value) => (typeof value === "string" ? [textPart(value)] : value), listOf(z.array(part)));
const message = z.discriminatedUnion("role", [
  z.strictObject({ role: z.literal("system"), content: contentOf(text) }),
  z.strictObject({ role: z.literal("user"), content: contentOf(contentPart) }),
  z.strictObject({ role: z.literal("assistant"), content: contentOf(assistantPart) }),
  z.strictObject({ role: z.literal("tool"), content: listOf(z.array(resultPart)) }),
]);
const messagesSchema = listOf(z.array(message));
const partsSchema = listOf(z.array(contentPart));

/**
 * Checks an input, and gives it as messages that can follow any history. Attachments are normalised, and invisible
 * characters are removed.
 */
export function toMessages(input: Input): Message[] {
  const refuse = (problem: string): BelayError => new BelayError("invalid_input", `The input ${problem}`);
  if (typeof input !== "string" && !Array.isArray(input))
    throw refuse("must be text, a list of parts or a list of messages.");
  const json = asJson(input, "The input");
  let messages: Message[];
  if (typeof json === "string") messages = [{ role: "user", content: [textPart(json)] }];
  else if (isRecord(input[0]) && "role" in input[0]) messages = given(messagesSchema, json, "The input") as Message[];
  else messages = [{ role: "user", content: given(partsSchema, json, "The input") as ContentPart[] }];

  messages = visibleMessages(messages);
  const last = messages.at(-1);
  if (last?.content.every((part) => part.type === "text" && part.text.trim() === ""))
    throw refuse("is empty. Give the agent something to do.");
  if (last?.role !== "user" && last?.role !== "tool") throw refuse("must end with a user message.");
  const fault = pairingFault(messages);
  if (fault) throw refuse(`is not a valid conversation: ${fault}.`);
  return messages;
}

/**
 * A child run's input as messages. Text, parts and messages are taken as for any run, and any other value is given as
 * JSON text. Null, which a forwarded input without a note has, gives none.
 */
export function childMessages(input: Json): Message[] {
  const isOwnForm = (item: Json): boolean =>
    isRecord(item) && (("role" in item && "content" in item) || givenPart.safeParse(item).success);
  if (input === null) return [];
  const isInput = typeof input === "string" || (Array.isArray(input) && input.length > 0 && input.every(isOwnForm));
  return toMessages(isInput ? (input as Input) : JSON.stringify(input));
}

/** Whether a child agent would accept this as its input. */
export function isChildInput(input: Json): boolean {
  try {
    return childMessages(input).length > 0;
  } catch {
    return false;
  }
}

const runOptionsSchema = z
  .strictObject({
    session: identifier,
    runId: identifier,
    scope: identifier,
    user: userSchema,
    namespace: z.enum(["scope", "user"]),
    messageIds: z.array(z.string().nullable()),
    limits: limitsSchema,
    tools: toolNames,
    data: z.unknown(),
  })
  .partial();

export function toRunOptions(unchecked: RunOptions): RunOptions {
  const { data, ...options } = given(runOptionsSchema, unchecked, "Run options");
  return data === undefined ? options : { ...options, data: asJson(data, "The run's data") };
}
