import type { Message } from "belay-agent";
import { scriptedModel } from "belay-agent/testing";

function textOf({ content }: Message): string {
  const parts = content.flatMap((part) => (part.type === "result" ? part.content : [part]));
  return parts.map((part) => (part.type === "text" ? part.text : "")).join("");
}

/** No model, only a script, for trying refunds without one that is able to make them. It knows two sentences. */
export const script = scriptedModel(({ messages }) => {
  const last = messages.at(-1);
  const text = last ? textOf(last) : "";
  if (last?.role === "tool" || text.startsWith("[Tool data")) return text.split("\n").at(-1) ?? "";
  const [, cents, orderId] = /^(?:Refund (\d+) cents of|Where is) order (\d+)/i.exec(text) ?? [];
  if (orderId === undefined) return 'I am a script. Say "Where is order 12?" or "Refund 6000 cents of order 12".';
  return {
    calls: [cents ? { name: "refund", input: { orderId, cents } } : { name: "lookup_order", input: { orderId } }],
  };
});
