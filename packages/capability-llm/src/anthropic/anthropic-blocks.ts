import type { AssistantPart, ContentPart } from "@agent/contracts";
import { record } from "../loose-json.ts";
import { shortHash } from "../wire/cache-key.ts";
import { argumentsObject } from "../wire/call-arguments.ts";
import { sendableParts, userParts } from "../wire/content-parts.ts";
import type { Turn } from "../wire/conversation.ts";
import { ownData, type Target } from "../wire/target.ts";
import { wireName } from "../wire/tool-names.ts";

/**
 * Anthropic's signature on a thinking block covers its text and everything sent before it, and the API refuses the
 * block once either has changed. Each block is stored with this hash of both, so that it can be left out of the request
 * after new instructions, new tools or an edit of the history.
 */
export function bindingOf(prefix: string, thinking: string): string {
  return shortHash(prefix + thinking);
}

/** One turn as Anthropic's content blocks. `prefix` is the hash of everything that is sent before this turn. */
export function blocksOf(turn: Turn, target: Target, prefix: string): object[] {
  switch (turn.role) {
    case "user":
      return userParts(turn.content).map(contentBlock);
    case "assistant":
      return turn.content.flatMap((part) => assistantBlocks(part, target, prefix));
    case "tool":
      return turn.content.map(({ callId, content, isError }) => {
        const blocks = (isError ? userParts(content) : sendableParts(content)).map(contentBlock);
        return {
          type: "tool_result",
          tool_use_id: callId,
          content: blocks.length > 0 ? blocks : undefined,
          is_error: isError || undefined,
        };
      });
  }
}

function contentBlock(part: ContentPart): object {
  if (part.type === "text") return { type: "text", text: part.text };
  const source =
    part.url === undefined
      ? { type: "base64", media_type: part.mediaType, data: part.data }
      : { type: "url", url: part.url };
  return part.type === "image" ? { type: "image", source } : { type: "document", source, title: part.name };
}

function assistantBlocks(part: AssistantPart, target: Target, prefix: string): object[] {
  if (part.type === "text") return sendableParts([part]).map(contentBlock);
  if (part.type === "call") {
    return [{ type: "tool_use", id: part.id, name: wireName(part.name), input: argumentsObject(part.arguments) }];
  }
  const { block, binding } = ownData(part, target) ?? {};
  if (!block || (binding !== undefined && binding !== bindingOf(prefix, part.text))) return [];
  return [record(block).type === "thinking" ? { ...block, thinking: part.text } : block];
}
