import { anthropicProtocol } from "../anthropic/anthropic-protocol.ts";
import { chatProtocol } from "../chat/chat-protocol.ts";
import { geminiProtocol } from "../gemini/gemini-protocol.ts";
import { responsesProtocol } from "../responses/responses-protocol.ts";

/** Every wire protocol, by the name that a model's `protocol` option gives. Its type and schema come from this list. */
export const protocols = {
  chat: chatProtocol,
  responses: responsesProtocol,
  anthropic: anthropicProtocol,
  gemini: geminiProtocol,
};

/** The name of a wire protocol that Belay speaks. */
export type ProtocolName = keyof typeof protocols;
