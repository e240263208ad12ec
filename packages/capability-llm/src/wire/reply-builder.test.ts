import { expect, it } from "vitest";
import { AnthropicReply } from "../anthropic/anthropic-reply.ts";
import { GeminiReply } from "../gemini/gemini-reply.ts";
import { bodyReader } from "./body-reader.ts";

const target = { provider: "p", id: "m" };
const input = '{"limit":10.0}';

it.each([
  [
    "Anthropic",
    new AnthropicReply(target, () => {}, { tools: [] }),
    `{"type":"message","stop_reason":"end_turn","content":[{"type":"mcp_tool_use","input":${input}}]}`,
    { block: { type: "mcp_tool_use", input: { limit: 10 } } },
  ],
  [
    "Gemini",
    new GeminiReply(target, () => {}, { tools: [] }),
    `{"candidates":[{"finishReason":"STOP","content":{"parts":[{"toolCall":{"args":${input}}}]}}]}`,
    { part: { toolCall: { args: { limit: 10 } } } },
  ],
])("keeps a number in %s's own work as a number, to be sent back", (_, reply, body, data) => {
  const reader = bodyReader(reply);
  reader.push(body);
  reader.end();
  expect(reply.finish().content[0].vendor.data).toEqual(data);
});
