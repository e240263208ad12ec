import { hash } from "node:crypto";
import { type Message, textOf } from "@agent/contracts";

const heading = "Context from the user's application, in place of any given earlier";

/**
 * What to tell the model of an AG-UI request's `context`. A client sends all of it with every request, so it is left
 * out while the conversation's latest context is the same.
 */
export function contextNotes(
  context: readonly { description: string; value: unknown }[],
  conversation: readonly Message[],
): string[] {
  const texts = conversation.flatMap(({ role, content }) => (role === "user" ? textOf(content) : []));
  const latest = texts.findLast((text) => text.startsWith(heading));
  if (latest === undefined && context.length === 0) return [];
  const lines = context.map(
    ({ description, value }) => `- ${description}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  const body = lines.join("\n") || "There is none.";
  // An input guard may rewrite the text that is stored, so contexts are told apart by a hash in their first line.
  const firstLine = `${heading} (version ${hash("sha256", body, "base64url").slice(0, 8)}):\n`;
  return latest?.startsWith(firstLine) ? [] : [firstLine + body];
}
