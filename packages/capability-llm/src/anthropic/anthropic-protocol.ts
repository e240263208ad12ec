import type { Protocol } from "../wire/protocol.ts";
import { AnthropicReply } from "./anthropic-reply.ts";
import { anthropicWriter } from "./anthropic-request.ts";

export const anthropicProtocol: Protocol = {
  path: () => "/messages",
  // The later API version refuses `temperature` for every model, and other vendors' compatible endpoints may not know
  // it.
  headers: (apiKey) => ({ "anthropic-version": "2023-06-01", ...(apiKey && { "x-api-key": apiKey }) }),
  writer: anthropicWriter,
  Reply: AnthropicReply,
};
