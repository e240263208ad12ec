import { bearer, type Protocol } from "../wire/protocol.ts";
import { ResponsesReply } from "./responses-reply.ts";
import { responsesWriter } from "./responses-request.ts";

export const responsesProtocol: Protocol = {
  path: () => "/responses",
  headers: bearer,
  hasEmbeddings: true,
  writer: responsesWriter,
  Reply: ResponsesReply,
};
