import type { Json } from "./json.ts";
import type { ModelRequest } from "./model.ts";

/** A model reply, with the user's messages before it and its results after it. */
export type ContextStep = { tokens: number; fromUser: boolean };

/** The conversation as it stands before a request. Sizes are in tokens, and are the vendor's counts where it gave any. */
export type ContextView = {
  /** Of the whole request. */
  readonly tokens: number;
  /** The agent's `compactAtTokens`, or the default for the model's window. */
  readonly compactAtTokens: number;
  /** `overflow`: the model has refused this request as too large. `near`: it is close to the model's known window. */
  readonly pressure: "none" | "near" | "overflow";
  /** How many there have been in this session. */
  readonly compactions: number;
  /** Those that have not been compacted, oldest first. They are worked out only if this is read. */
  readonly steps: readonly ContextStep[];
};

/** All steps but the last `keepSteps` leave the model's view, and are summed up by `summarize`. */
export type Compaction = { keepSteps: number; summarize: "model" | "rules" | "none" };

/**
 * Decides when to compact, before each request. It is synchronous and calls no model.
 * Whatever it says, calls stay paired, the goal and the writes are carried, and fewer steps are kept if they do not fit.
 */
export interface ContextPolicy {
  plan(view: ContextView): Compaction | undefined;
}

/** `request` is what would be sent. Its messages must not be changed in place. */
export type PromptState = { request: ModelRequest; runId: string; step: number; scope?: string; data?: Json };

/** A pure function from a run's state to its request. */
export type PromptBuilder = (state: PromptState) => ModelRequest;
