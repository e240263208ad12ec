import type { Part } from "belay-agent";
import { scriptedModel } from "belay-agent/testing";

const textOf = (parts: readonly Part[]): string =>
  parts.map((part) => (part.type === "result" ? textOf(part.content) : part.type === "text" ? part.text : "")).join("");

/** Stands in for a model, so that the app starts with no key. It knows two sentences, and repeats a tool's result. */
export const script = scriptedModel(({ messages }) => {
  const last = messages.at(-1);
  const text = textOf(last?.content ?? []);
  if (last?.role === "tool" || text.startsWith("[Tool data")) return text.split("\n").at(-1) ?? "";
  const [, amount, id] = /^(?:Refund \$([\d.]+) of|Show) order (\d+)/im.exec(text) ?? [];
  if (!id) return 'I am a script. Say "Show order 1" or "Refund $120 of order 1".';
  const orderId = Number(id);
  if (!amount) return { calls: [{ name: "lookup_order", input: { orderId } }] };
  return { calls: [{ name: "refund", input: { orderId, cents: Math.round(Number(amount) * 100) } }] };
});
