import { type ContentPart, textPart } from "@agent/contracts";
import { listOf } from "@agent/interface/host";
import * as z from "zod";
import { ignored, refused } from "../http/fields.ts";
import { most } from "../intake/limits.ts";
import { type ClientMessage, roleOf } from "./chat-request.ts";
import { responseFormatSchema } from "./response-format.ts";

const part = z.discriminatedUnion(
  "type",
  [
    z.object({ type: z.literal("text"), text: z.string() }),
    z.object({ type: z.literal("refusal"), refusal: z.string() }),
    z.object({ type: z.literal("image_url"), image_url: z.object({ url: z.string() }) }),
    z.object({ type: z.literal("file"), file: z.object({ file_data: z.string(), filename: z.string().optional() }) }),
  ],
  { error: "this must be text, image_url or file." },
);

const message = z.object({
  role: z.string(),
  content: z.union([z.string(), listOf(z.array(part), most.parts)]).nullish(),
});

const noClientTools = "an agent has tools of its own, and cannot call the client's.";
const onlyText = "an agent answers in text.";
const noTokens = "an agent's answer does not come with its tokens.";
const agentSetting = ignored("the agent's own settings apply.");
const vendorHint = ignored("it is a hint to OpenAI's own service.");

/**
 * Every field of a Chat Completions request, and what Belay does with it. A field that is not listed is some vendor's
 * extension, and is ignored.
 */
export const requestSchema = z.looseObject({
  model: z.string().describe("An agent's name."),
  messages: listOf(z.array(message).min(1), most.messages),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish(), include_obfuscation: vendorHint }).nullish(),
  response_format: responseFormatSchema.nullish(),

  n: refused("a run has one answer.", 1),
  tool_choice: refused(noClientTools, "auto", "none"),
  function_call: refused(noClientTools, "auto", "none"),
  web_search_options: refused("an agent searches only with tools of its own."),
  moderation: refused("an agent is moderated only by its own guards."),
  modalities: refused(onlyText, ["text"], []),
  audio: refused(onlyText),
  logprobs: refused(noTokens, false),
  top_logprobs: refused(noTokens, 0),
  logit_bias: refused("an agent's model may have other tokens.", {}),
  stop: refused("only the agent's own settings.extraParams can give its model stop sequences.", [], ""),

  tools: ignored(noClientTools),
  functions: ignored(noClientTools),
  parallel_tool_calls: ignored(noClientTools),
  temperature: agentSetting,
  top_p: agentSetting,
  frequency_penalty: agentSetting,
  presence_penalty: agentSetting,
  seed: agentSetting,
  max_tokens: agentSetting,
  max_completion_tokens: agentSetting,
  reasoning_effort: agentSetting,
  verbosity: agentSetting,
  store: ignored("every run is stored."),
  metadata: vendorHint,
  user: z
    .unknown()
    .optional()
    .describe(
      "Who the run is for, as { id, roles, attributes }, which needs the permission delegate. Text is the id if the key lists delegate, and is otherwise ignored.",
    ),
  safety_identifier: vendorHint,
  service_tier: vendorHint,
  prediction: vendorHint,
  prompt_cache_key: vendorHint,
  prompt_cache_options: vendorHint,
  prompt_cache_retention: vendorHint,
});

export type CompletionRequest = z.infer<typeof requestSchema>;

/** Converts a client's message. A tool message is dropped, since a client may not speak as a tool. */
export function clientMessagesOf({ role, content }: CompletionRequest["messages"][number]): ClientMessage[] {
  if (role === "tool" || role === "function") return [];
  const parts = typeof content === "string" ? [textPart(content)] : (content ?? []).map(partOf);
  return [{ role: roleOf(role), content: parts }];
}

function partOf(given: z.infer<typeof part>): ContentPart {
  if (given.type === "image_url") return { type: "image", mediaType: "", url: given.image_url.url };
  if (given.type === "file") {
    const { file_data: data, filename: name } = given.file;
    // OpenRouter's clients also put a file's address here.
    return { type: "file", mediaType: "", name, ...(/^https?:/i.test(data) ? { url: data } : { data }) };
  }
  return textPart(given.type === "text" ? given.text : given.refusal);
}
