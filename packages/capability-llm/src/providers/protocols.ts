import { AnthropicReply } from "../anthropic/anthropic-reply.ts";
import { anthropicWriter } from "../anthropic/anthropic-request.ts";
import { ChatReply } from "../chat/chat-reply.ts";
import { chatWriter } from "../chat/chat-request.ts";
import { GeminiReply } from "../gemini/gemini-reply.ts";
import { geminiWriter } from "../gemini/gemini-request.ts";
import { ResponsesReply } from "../responses/responses-reply.ts";
import { responsesWriter } from "../responses/responses-request.ts";
import { anthropicRefuses } from "../schemas/key-aliases.ts";
import type { Protocol } from "../wire/protocol.ts";

const chat: Protocol = {
  path: () => "/chat/completions",
  headers: bearer,
  hasEmbeddings: true,
  writer: chatWriter,
  Reply: ChatReply,
};

const responses: Protocol = {
  path: () => "/responses",
  headers: bearer,
  hasEmbeddings: true,
  writer: responsesWriter,
  Reply: ResponsesReply,
};

const anthropic: Protocol = {
  path: () => "/messages",
  // This version of the API is asked for, not the later one. That refuses `temperature` for every model, and other
  // vendors' compatible endpoints may not know it.
  headers: (apiKey) => ({ "anthropic-version": "2023-06-01", ...(apiKey && { "x-api-key": apiKey }) }),
  refusedKeys: anthropicRefuses,
  writer: anthropicWriter,
  Reply: AnthropicReply,
};

const gemini: Protocol = {
  path: ({ id, stream }) =>
    `/models/${encodeURIComponent(id.replace(/^models\//, ""))}:${stream ? "streamGenerateContent?alt=sse" : "generateContent"}`,
  headers: (apiKey): Record<string, string> => (apiKey ? { "x-goog-api-key": apiKey } : {}),
  writer: geminiWriter,
  Reply: GeminiReply,
};

/** Every wire protocol, by the name that a model's `protocol` option gives. Its type and schema come from this list. */
export const protocols = { chat, responses, anthropic, gemini };

/** The name of a wire protocol that Belay speaks. */
export type ProtocolName = keyof typeof protocols;

function bearer(apiKey: string | undefined): Record<string, string> {
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}
