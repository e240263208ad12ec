import type { Delta, ModelReply, ModelRequest, ReplyPart } from "./model.ts";
import type { ToolSpec } from "./tool.ts";

/** Why a reply cannot be acted on. The model reads `message` and tries again. */
export type ReplyProblem = { code: string; message: string };

/** With a `problem`, `content` holds no calls. */
export type ParsedReply = { content: ReplyPart[]; problem?: ReplyProblem };

export type DeltaFilter = { push(delta: Delta): void; end(): void };

/** Sorts a reply into text, reasoning and calls. It runs nothing and guesses nothing. */
export interface ActionParser {
  /** Rewrites a request for a model that must be taught the format. Pure. */
  prepare?(request: ModelRequest): ModelRequest;
  parse(reply: ModelReply, tools: readonly ToolSpec[]): ParsedReply;
  /** Keeps markup out of one attempt's live text. Without it, deltas pass as they come. */
  stream?(emit: (delta: Delta) => void, tools: readonly ToolSpec[]): DeltaFilter;
}
