import type { Delta, ModelReply, ModelRequest, ReplyPart } from "./model.ts";
import type { ToolSpec } from "./tool.ts";

/** Why a reply cannot be acted on. The model reads `message` and tries again. */
export type ReplyProblem = { code: string; message: string };

/** A reply after parsing. If it has a `problem`, its `content` holds no calls. */
export type ParsedReply = { content: ReplyPart[]; problem?: ReplyProblem };

/** Receives one attempt's live deltas. */
export type DeltaFilter = {
  /** Takes the next delta. Text that could be the start of markup may be held back. */
  push(delta: Delta): void;
  /** Called when the reply has ended, to emit any text that was held back. */
  end(): void;
};

/** Finds the text, the reasoning and the tool calls in a model's reply. It runs nothing and guesses nothing. */
export interface ActionParser {
  /** Rewrites a request, for a model that must be taught how to write calls. It must be a pure function. */
  prepare?(request: ModelRequest): ModelRequest;
  /** Splits a whole reply into its parts. It reports a reply that cannot be used as a `problem`, and does not throw. */
  parse(reply: ModelReply, tools: readonly ToolSpec[]): ParsedReply;
  /**
   * Makes a filter that keeps the markup of calls out of one attempt's live text. Without it, deltas pass unchanged.
   */
  stream?(emit: (delta: Delta) => void, tools: readonly ToolSpec[]): DeltaFilter;
}
