import { bearer, type Protocol } from "../wire/protocol.ts";
import { ChatReply } from "./chat-reply.ts";
import { chatWriter } from "./chat-request.ts";

export const chatProtocol: Protocol = {
  path: () => "/chat/completions",
  headers: bearer,
  hasEmbeddings: true,
  writer: chatWriter,
  Reply: ChatReply,
};
