import { type ContentPart, type ToolTask, visibleParts } from "@agent/contracts";
import type { CallResult } from "../journal/events.ts";

/** What a tool said, for the journal. Every way in which that arrives goes through here, so none escapes the mark. */
export function callResult({ input: { untrusted } }: ToolTask, content: ContentPart[], isError = false): CallResult {
  return untrusted ? { content: visibleParts(content), isError, untrusted } : { content, isError };
}
