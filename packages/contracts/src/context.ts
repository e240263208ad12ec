import type { Json } from "./json.ts";
import type { ModelRequest } from "./model.ts";
import type { User } from "./user.ts";

/**
 * One step of the conversation: a model's reply, the user's messages before it and the tool results after it.
 * `fromUser` says whether there are any such messages from the user.
 */
export type ContextStep = { tokens: number; fromUser: boolean };

/** The conversation as it stands before a request. Sizes are in tokens, and are the vendor's counts where it gave any. */
export type ContextView = {
  /** The size of the whole request. */
  readonly tokens: number;
  /** The agent's `compactAtTokens`, or the default for the model's window. */
  readonly compactAtTokens: number;
  /** `overflow`: the model has refused this request as too large. `near`: it is close to the model's known window. */
  readonly pressure: "none" | "near" | "overflow";
  /** How many times this session has been compacted. */
  readonly compactions: number;
  /** The steps that have not been compacted, oldest first. They are computed only if this property is read. */
  readonly steps: readonly ContextStep[];
};

/**
 * A decision to compact. All but the last `keepSteps` steps are replaced by a summary, which a model writes or rules
 * make. With `none` there is no summary.
 */
export type Compaction = { keepSteps: number; summarize: "model" | "rules" | "none" };

/**
 * Decides when to compact a conversation. It is synchronous and calls no model.
 * Whatever it decides, each call keeps its result, the goal and the writes are carried over, and fewer steps are kept
 * if they do not fit.
 */
export interface ContextPolicy {
  /** Called before each request to the model. Returns how to compact, or undefined to send the history as it is. */
  plan(view: ContextView): Compaction | undefined;
}

/** What a prompt builder is given. `request` is what would be sent without it. Do not change its messages in place. */
export type PromptState = {
  request: ModelRequest;
  runId: string;
  step: number;
  scope?: string;
  user?: User;
  data?: Json;
};

/** A pure function from a run's state to its request. */
export type PromptBuilder = (state: PromptState) => ModelRequest;
