import { BelayError, isRecord, type ModelReply, type TokenUsage } from "@agent/contracts";

/**
 * The longest reply that is accepted, in characters of text, reasoning and arguments together. It is about a million
 * tokens.
 */
export const maxReplyLength = 4_000_000;

export function replyTooLong(label: string): BelayError {
  const message = `The reply of model "${label}" was too long, and was cut off. Set its settings.maxOutputTokens.`;
  return new BelayError("reply_too_long", message);
}

/**
 * Throws unless the reply has the right shape and size. A user's own `Model` can return anything, and a reply is stored
 * permanently in the journal.
 */
export function checkReply(reply: ModelReply, label: string): void {
  const refuse = (expected: string): BelayError =>
    new BelayError("invalid_reply", `Model "${label}" returned a reply of the wrong shape. Return ${expected}.`);
  if (!Array.isArray(reply?.content) || !reply.content.every(isPart)) {
    throw refuse('{ content: [...] } with parts { type: "text", text } or { type: "call", name, arguments: "<JSON>" }');
  }
  if (reply.usage && !isUsage(reply.usage)) {
    throw refuse("usage as { inputTokens, outputTokens }, or none");
  }
  if (reply.contextWindow !== undefined && !(Number.isInteger(reply.contextWindow) && reply.contextWindow > 0)) {
    throw refuse("contextWindow as a number of tokens, or none");
  }
  let length = 0;
  for (const part of reply.content) length += (part.type === "call" ? part.arguments : part.text).length;
  if (length > maxReplyLength) throw replyTooLong(label);
}

export function isUsage(usage: unknown): usage is TokenUsage {
  return isRecord(usage) && Number.isFinite(usage.inputTokens) && Number.isFinite(usage.outputTokens);
}

function isPart(part: unknown): boolean {
  if (!isRecord(part)) return false;
  if (part.type === "call") return typeof part.name === "string" && typeof part.arguments === "string";
  return (part.type === "text" || part.type === "reasoning") && typeof part.text === "string";
}
