import { BelayError, isRecord, type ModelReply } from "@agent/contracts";

/** A user's own `Model` can return anything, and what it returns is journalled for good. */
export function checkReply(reply: ModelReply, label: string): void {
  const refuse = (expected: string): BelayError =>
    new BelayError("invalid_reply", `Model "${label}" returned a reply of the wrong shape. Return ${expected}.`);
  if (!Array.isArray(reply?.content) || !reply.content.every(isPart)) {
    throw refuse('{ content: [...] } with parts { type: "text", text } or { type: "call", name, arguments: "<JSON>" }');
  }
  if (reply.usage && ![reply.usage.inputTokens, reply.usage.outputTokens].every(Number.isFinite)) {
    throw refuse("usage as { inputTokens, outputTokens }, or none");
  }
}

function isPart(part: unknown): boolean {
  if (!isRecord(part)) return false;
  if (part.type === "call") return typeof part.name === "string" && typeof part.arguments === "string";
  return (part.type === "text" || part.type === "reasoning") && typeof part.text === "string";
}
