import type { Json, JsonSchema } from "./json.ts";
import type { CallPart, Message, ReasoningPart, TextPart } from "./message.ts";
import type { ToolSpec, Validation } from "./tool.ts";

/**
 * Whether the model may call tools (`auto`), may not (`none`), must call one (`required`), or must call the named one.
 */
export type ToolChoice = "auto" | "none" | "required" | { name: string };

/** The settings that are sent with each of an agent's model requests. */
export type ModelSettings = {
  /**
   * How random the reply is: 0 is the least. It is left out, with a warning, for a model that refuses it. Default: the
   * model's own.
   */
  temperature?: number;
  /** The most tokens in one reply, reasoning included. If a reply is cut off by this limit, none of its calls run. */
  maxOutputTokens?: number;
  /**
   * Whether the model may or must call a tool. `required` and `{ name }` apply only until the run has made a call,
   * since the model could otherwise never answer. Default: `auto`.
   */
  toolChoice?: ToolChoice;
  /**
   * Vendor-specific fields to add to the request's body. Objects are merged with Belay's own, and `tools` are added to
   * the agent's.
   */
  extraParams?: { [key: string]: Json };
};

/** Everything that a model is given for one reply. */
export type ModelRequest = {
  /** The instructions, if any, then the history. */
  messages: readonly Message[];
  /**
   * The tools that the model may call. It is the same array until the agent's definition changes, so a model may cache
   * by its identity.
   */
  tools: readonly ToolSpec[];
  /** The agent's settings. */
  settings: ModelSettings;
  /**
   * The schema of the final answer, which always describes an object. The instructions hold it too, so a model may
   * ignore this.
   */
  output?: JsonSchema;
  /** Stop sequences: nothing that the model writes after one of them is used. A model may ignore this. */
  stop?: string[];
};

/** An agent's `output`, as the model's layer uses it. */
export type OutputSchema = {
  schema: JsonSchema;
  /** Turns the text of a final answer into its value, or says why it does not fit the schema. */
  read(text: string): Promise<Validation>;
};

/** The tokens that one attempt used. */
export type TokenUsage = {
  /** The prompt's tokens, including those read from the cache and those written to it. */
  inputTokens: number;
  /** The reply's tokens, including reasoning. */
  outputTokens: number;
  /** How many of the input tokens were read from the vendor's prompt cache. */
  cachedInputTokens?: number;
  /** How many of the input tokens were written to the vendor's prompt cache. */
  cacheWriteTokens?: number;
  /** How many of the output tokens were reasoning. */
  reasoningTokens?: number;
  /** What the vendor says that it has charged, in US dollars. It is used unless the model has a price of your own. */
  costUsd?: number;
  /** The attempt ended before the vendor's count came, so this is partly an estimate. */
  estimated?: true;
};

/** One part of a model's reply. A call has no id yet, because orchestration gives it one. */
export type ReplyPart = TextPart | ReasoningPart | Omit<CallPart, "id">;

/** A model's complete reply to one request. */
export type ModelReply = {
  /** The reply's reasoning, text and tool calls, in order. */
  content: ReplyPart[];
  /**
   * Why the reply ended. `length` means that the output limit cut it off, so none of its calls may run. Default:
   * `stop`.
   */
  finish?: "stop" | "length";
  /** The tokens used. Without it, the cost of the reply is unknown. */
  usage?: TokenUsage;
  /** The model that answered, as the vendor names it. */
  modelVersion?: string;
  /** The most tokens that the model takes, if only its server can tell. It decides when the history is compacted. */
  contextWindow?: number;
  /**
   * Set if the vendor was not made to obey `toolChoice`. Belay then checks the reply, and asks the model to correct one
   * that disobeys.
   */
  unforced?: boolean;
};

/** A piece of a reply that is still being written. */
export type Delta = { type: "text" | "reasoning"; text: string };

/** What a model's tokens cost, in US dollars for a million tokens. */
export type Price = {
  /** The price of a million input tokens. */
  inputPerMTok: number;
  /** The price of a million output tokens, including reasoning. */
  outputPerMTok: number;
  /** The price of a million input tokens that are read from the prompt cache. Default: `inputPerMTok`. */
  cachedInputPerMTok?: number;
  /** The price of a million input tokens that are written to the prompt cache. Default: `inputPerMTok`. */
  cacheWritePerMTok?: number;
};

/**
 * The prices from which a budget estimates a call before it is made. `longPrompt` is the highest input price of a
 * request with more than `above` tokens.
 */
export type Rates = Price & { longPrompt?: { above: number; inputPerMTok: number } };

/** What a `Model` is given along with each request. */
export type GenerateOptions = {
  /** Aborts when the attempt times out or the run is cancelled. */
  signal: AbortSignal;
  /** Call it with each piece of text or reasoning as it arrives, to stream the reply. */
  onDelta: (delta: Delta) => void;
  /**
   * Call it with the tokens used so far. If the attempt fails or is aborted, the last report is what it is charged for.
   */
  onUsage?: (usage: TokenUsage) => void;
};

/**
 * A language model. It makes one attempt at one request, and never retries, trims history or keeps a conversation's
 * state.
 */
export interface Model {
  /** Who serves the model. With `id`, it names the model in errors, events and `prices`. */
  readonly provider: string;
  /** The provider's name for the model. */
  readonly id: string;
  /** The most tokens that the model takes. It decides when a history is compacted. */
  readonly contextWindow?: number;
  /** What the model's tokens cost. */
  readonly price?: Price;
  /** The longest that one attempt may take. Default: 10 minutes. */
  readonly timeoutMs?: number;
  /**
   * Does any slow set-up, such as a download. It is awaited before each attempt, and does not count against
   * `timeoutMs`.
   */
  load?(options: Pick<GenerateOptions, "signal">): Promise<void>;
  /**
   * Generates one complete reply. To have a failure retried, throw a `BelayError` whose class is `transient`. Any error
   * that is not a `BelayError` is fatal.
   */
  generate(request: ModelRequest, options: GenerateOptions): Promise<ModelReply>;
}
