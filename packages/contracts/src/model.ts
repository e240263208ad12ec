import type { Json } from "./json.ts";
import type { CallPart, Message, ReasoningPart, TextPart } from "./message.ts";
import type { ToolSpec } from "./tool.ts";

export type ToolChoice = "auto" | "none" | "required" | { name: string };

export type ModelSettings = {
  temperature?: number;
  maxOutputTokens?: number;
  /** `required` and `{ name }` bind only until the run has made a call, or it could never answer. */
  toolChoice?: ToolChoice;
  /** Passed to the vendor untouched. */
  extraParams?: { [key: string]: Json };
};

export type ModelRequest = {
  /** The instructions, if any, then the history. */
  messages: readonly Message[];
  /** The same array for every request under one manifest, so an adapter may cache by its identity. */
  tools: readonly ToolSpec[];
  settings: ModelSettings;
};

/** `inputTokens` includes cached ones, and `outputTokens` includes reasoning. */
export type TokenUsage = { inputTokens: number; outputTokens: number; cachedInputTokens?: number };

/** A call has no id yet: orchestration mints one. */
export type ReplyPart = TextPart | ReasoningPart | Omit<CallPart, "id">;

export type ModelReply = {
  content: ReplyPart[];
  /** `length`: cut off by the output limit, so none of its calls may run. Default: `stop`. */
  finish?: "stop" | "length";
  usage?: TokenUsage;
  /** The model that answered, as the vendor names it. */
  modelVersion?: string;
};

export type Delta = { type: "text" | "reasoning"; text: string };

export type Price = { inputPerMTok: number; outputPerMTok: number };

/** One attempt at one request. It never retries, trims history or keeps a conversation's state. */
export interface Model {
  readonly provider: string;
  readonly id: string;
  readonly contextWindow?: number;
  readonly price?: Price;
  /** The longest that one attempt may take. Default: 10 minutes. */
  readonly timeoutMs?: number;
  /** Slow set-up, such as a download. Awaited before each attempt, outside its timeout. */
  load?(options: { signal: AbortSignal }): Promise<void>;
  /** Resolves only with a whole reply. Throws a `BelayError` to name the failure's class; anything else is fatal. */
  generate(
    request: ModelRequest,
    options: { signal: AbortSignal; onDelta: (delta: Delta) => void },
  ): Promise<ModelReply>;
}

/** A model of one of the built-in providers. */
export type ModelConfig = {
  provider: string;
  id: string;
  /** Includes the version, as in `http://localhost:8000/v1`. */
  baseUrl?: string;
  apiKey?: string;
  headers?: Record<string, string>;
  /** Default: true. */
  stream?: boolean;
  contextWindow?: number;
  /** The longest silence from the server. Default: 2 minutes. */
  idleTimeoutMs?: number;
  timeoutMs?: number;
  price?: Price;
};
