import type { Protocol } from "../wire/protocol.ts";
import { GeminiReply } from "./gemini-reply.ts";
import { geminiWriter } from "./gemini-request.ts";

export const geminiProtocol: Protocol = {
  path: ({ id, stream }) =>
    `/models/${encodeURIComponent(id.replace(/^models\//, ""))}:${stream ? "streamGenerateContent?alt=sse" : "generateContent"}`,
  headers: (apiKey): Record<string, string> => (apiKey ? { "x-goog-api-key": apiKey } : {}),
  writer: geminiWriter,
  Reply: GeminiReply,
};
