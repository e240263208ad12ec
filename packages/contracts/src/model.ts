import type { Json, JsonSchema } from "./json.ts";
import type { CallPart, Message, ReasoningPart, TextPart } from "./message.ts";
import type { ToolSpec, Validation } from "./tool.ts";

export type ToolChoice = "auto" | "none" | "required" | { name: string };

export type ModelSettings = {
  temperature?: number;
  maxOutputTokens?: number;
  /** `required` and `{ name }` bind only until the run has made a call, or it could never answer. */
  toolChoice?: ToolChoice;
  /** Added to the request's body untouched. Objects are merged with ours, and `tools` are added to ours. */
  extraParams?: { [key: string]: Json };
};

export type ModelRequest = {
  /** The instructions, if any, then the history. */
  messages: readonly Message[];
  /** The same array for every request under one manifest, so an adapter may cache by its identity. */
  tools: readonly ToolSpec[];
  settings: ModelSettings;
  /** The schema of the final answer, always of an object. The instructions hold it too, so a model may ignore this. */
  output?: JsonSchema;
  /** Text at which the model may as well stop. A model may ignore this. */
  stop?: string[];
};

/** An agent's `output`. `read` turns the text of a final answer into its value. */
export type OutputSchema = { schema: JsonSchema; read(text: string): Promise<Validation> };

export type TokenUsage = {
  /** Includes those read from the cache and those written to it. */
  inputTokens: number;
  /** Includes reasoning. */
  outputTokens: number;
  cachedInputTokens?: number;
  cacheWriteTokens?: number;
  reasoningTokens?: number;
  /** The attempt ended before the vendor's count came, so this is partly an estimate. */
  estimated?: true;
};

/** A call has no id yet: orchestration mints one. */
export type ReplyPart = TextPart | ReasoningPart | Omit<CallPart, "id">;

export type ModelReply = {
  content: ReplyPart[];
  /** `length`: cut off by the output limit, so none of its calls may run. Default: `stop`. */
  finish?: "stop" | "length";
  usage?: TokenUsage;
  /** The model that answered, as the vendor names it. */
  modelVersion?: string;
  /** The vendor could not be made to keep to `toolChoice`, so a reply that breaks it is to be corrected. */
  unforced?: boolean;
};

export type Delta = { type: "text" | "reasoning"; text: string };

/** In US dollars for a million tokens. Cached input and cache writes cost as much as other input unless given. */
export type Price = {
  inputPerMTok: number;
  outputPerMTok: number;
  cachedInputPerMTok?: number;
  cacheWritePerMTok?: number;
};

/** What a budget goes by before a call. `longPrompt` is the dearest input of a request above so many tokens. */
export type Rates = Price & { longPrompt?: { above: number; inputPerMTok: number } };

export type GenerateOptions = {
  signal: AbortSignal;
  onDelta: (delta: Delta) => void;
  /** What the attempt has used so far. The last report counts if it fails or is aborted. */
  onUsage?: (usage: TokenUsage) => void;
};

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
  generate(request: ModelRequest, options: GenerateOptions): Promise<ModelReply>;
}
