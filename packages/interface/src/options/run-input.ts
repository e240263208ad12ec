import {
  BelayError,
  type ContentPart,
  isRecord,
  type Json,
  type Message,
  pairingFault,
  type RunOptions,
  textPart,
  visibleMessages,
} from "@agent/contracts";
import { check, identifier, limitsSchema } from "@agent/contracts/options";
import * as z from "zod";
import { asJson } from "./as-json.ts";
import { toolNames } from "./guard-options.ts";

/** Text, the parts of one message, or several messages. A message's content may be plain text. */
export type Input =
  string | readonly ContentPart[] | readonly (Message | { role: "system" | "user" | "assistant"; content: string })[];

const vendor = z.strictObject({ provider: z.string(), model: z.string(), data: z.json() }).optional();
const text = z.strictObject({ type: z.literal("text"), text: z.string(), vendor });
const source = {
  mediaType: z.string().min(1),
  data: z.base64("this must be base64 text.").optional(),
  url: z.url().optional(),
};
const hasOneSource = ({ data, url }: { data?: string; url?: string }): boolean =>
  (data === undefined) !== (url === undefined);
const contentPart = z.discriminatedUnion("type", [
  text,
  z.strictObject({ type: z.literal("image"), ...source }).refine(hasOneSource, "give either data or url."),
  z
    .strictObject({ type: z.literal("file"), ...source, name: z.string().optional() })
    .refine(hasOneSource, "give either data or url."),
]);
const assistantPart = z.discriminatedUnion("type", [
  text,
  z.strictObject({ type: z.literal("reasoning"), text: z.string(), vendor }),
  z.strictObject({ type: z.literal("call"), id: z.string(), name: z.string(), arguments: z.string(), vendor }),
]);
const resultPart = z.strictObject({
  type: z.literal("result"),
  callId: z.string(),
  name: z.string(),
  content: z.array(contentPart),
  isError: z.boolean().default(false),
});
const contentOf = (part: z.ZodType): z.ZodType =>
  z.preprocess((value) => (typeof value === "string" ? [textPart(value)] : value), z.array(part));
const messagesSchema = z.array(
  z.discriminatedUnion("role", [
    z.strictObject({ role: z.literal("system"), content: contentOf(text) }),
    z.strictObject({ role: z.literal("user"), content: contentOf(contentPart) }),
    z.strictObject({ role: z.literal("assistant"), content: contentOf(assistantPart) }),
    z.strictObject({ role: z.literal("tool"), content: z.array(resultPart) }),
  ]),
);

/** The input as messages that can follow any history, without invisible characters. */
export function toMessages(input: Input): Message[] {
  const refuse = (problem: string): BelayError => new BelayError("invalid_input", `The input ${problem}`);
  if (typeof input !== "string" && !Array.isArray(input))
    throw refuse("must be text, a list of parts or a list of messages.");
  const given = asJson(input, "The input");
  let messages: Message[];
  if (typeof given === "string") messages = [{ role: "user", content: [textPart(given)] }];
  else if (isRecord(input[0]) && "role" in input[0])
    messages = check(messagesSchema, given, "The input", "invalid_input") as Message[];
  else
    messages = [
      { role: "user", content: check(z.array(contentPart), given, "The input", "invalid_input") as ContentPart[] },
    ];

  messages = visibleMessages(messages);
  const last = messages.at(-1);
  if (last?.content.every((part) => part.type === "text" && part.text.trim() === ""))
    throw refuse("is empty. Give the agent something to do.");
  if (last?.role !== "user" && last?.role !== "tool") throw refuse("must end with a user message.");
  const fault = pairingFault(messages);
  if (fault) throw refuse(`is not a valid conversation: ${fault}.`);
  return messages;
}

/** A child's input is what any run's can be, or else a value, which it reads as JSON. Null adds nothing to a forwarded one. */
export function childMessages(input: Json): Message[] {
  const isOwnForm = (item: Json): boolean =>
    isRecord(item) && (("role" in item && "content" in item) || contentPart.safeParse(item).success);
  if (input === null) return [];
  const isInput = typeof input === "string" || (Array.isArray(input) && input.length > 0 && input.every(isOwnForm));
  return toMessages(isInput ? (input as Input) : JSON.stringify(input));
}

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
    limits: limitsSchema,
    tools: toolNames,
    data: z.unknown(),
  })
  .partial();

export function toRunOptions(given: RunOptions): RunOptions {
  const { data, ...options } = check(runOptionsSchema, given, "Run options", "invalid_input");
  return data === undefined ? options : { ...options, data: asJson(data, "The run's data") };
}
