import { type Message, type Model, type ModelRequest, type ToolSpec, textOf, textPart } from "@agent/contracts";

export const lookup: ToolSpec = {
  name: "lookup_order",
  description: "Look up where an order is.",
  inputSchema: { type: "object", properties: { orderId: { type: "integer" } }, required: ["orderId"] },
};

export const refund: ToolSpec = {
  name: "refund",
  description: "Refund money for an order.",
  inputSchema: {
    type: "object",
    properties: { orderId: { type: "integer" }, cents: { type: "integer" } },
    required: ["orderId", "cents"],
  },
};

export function said(role: "system" | "user" | "assistant", text: string): Message {
  return { role, content: [textPart(text)] };
}

/** A call to `lookup` and its result. */
export function lookedUp(result: string, input = '{"orderId":7}', isError = false): Message[] {
  return [
    { role: "assistant", content: [{ type: "call", id: "c1", name: lookup.name, arguments: input }] },
    {
      role: "tool",
      content: [{ type: "result", callId: "c1", name: lookup.name, content: [textPart(result)], isError }],
    },
  ];
}

export function request(parts: Partial<ModelRequest> = {}): ModelRequest {
  return { messages: [said("user", "Hello")], tools: [], settings: {}, ...parts };
}

/** One attempt, with its text and its deltas. */
export async function ask(model: Model, parts: Partial<ModelRequest> = {}) {
  const deltas: string[] = [];
  const { signal } = new AbortController();
  const reply = await model.generate(request(parts), { signal, onDelta: ({ text }) => deltas.push(text) });
  return { ...reply, text: textOf(reply.content), deltas };
}

export function callsIn(text: string): unknown[] {
  return Array.from(text.matchAll(/<tool_call>(.*?)<\/tool_call>/gs), ([, json]) => JSON.parse(json ?? ""));
}
