import {
  assertStorable,
  BelayError,
  isBelayError,
  isRecord,
  type ModelReply,
  messageOf,
  type ParsedReply,
  synchronous,
  type TokenUsage,
} from "@agent/contracts";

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
  if (Object(reply.modelVersion) === reply.modelVersion) throw refuse("modelVersion as text, or none");
  try {
    assertStorable([reply.content, reply.usage, reply.finish, reply.modelVersion]);
  } catch (error) {
    throw refuse(`plain JSON: ${messageOf(error)}`);
  }
  let length = 0;
  for (const part of reply.content) length += (part.type === "call" ? part.arguments : part.text).length;
  if (length > maxReplyLength) throw replyTooLong(label);
}

export function isUsage(usage: unknown): usage is TokenUsage {
  if (!isRecord(usage) || !Number.isFinite(usage.inputTokens) || !Number.isFinite(usage.outputTokens)) return false;
  return [usage.cachedInputTokens, usage.cacheWriteTokens, usage.reasoningTokens].every(
    (count) => typeof (count ?? 0) === "number",
  );
}

/** What a failed call says that it had used, if that can be read. */
export function usageIn(error: unknown): TokenUsage | undefined {
  try {
    return isBelayError(error) && isUsage(error.usage) ? error.usage : undefined;
  } catch {
    return undefined;
  }
}

/** Throws unless a parser, which may be a user's, has given the parts of a reply. */
export function checkParsed(parsed: ParsedReply, label: string): ParsedReply {
  if (Array.isArray(synchronous(parsed)?.content) && parsed.content.every(isPart)) return parsed;
  throw new BelayError(
    "invalid_reply",
    `The parser of model "${label}" must return { content: [...] } with the reply's parts.`,
  );
}

function isPart(part: unknown): boolean {
  if (!isRecord(part)) return false;
  if (part.type === "call") return typeof part.name === "string" && typeof part.arguments === "string";
  return (part.type === "text" || part.type === "reasoning") && typeof part.text === "string";
}
