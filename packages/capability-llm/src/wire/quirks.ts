export const outputSupports = ["none", "json", "schema", "schema-with-tools"] as const;

/** What a server can enforce: nothing, any JSON, a schema, or a schema even when it is offered tools. */
export type OutputSupport = (typeof outputSupports)[number];

/**
 * Whether a model accepts a setting. `unless-thinking`: only while thinking is not turned on. `if-thinking-off`: the
 * model thinks by default, and accepts it only with `enable_thinking: false`.
 */
export type Support = "yes" | "no" | "unless-thinking" | "if-thinking-off";

/**
 * How a vendor or a model ("it" below) departs from its protocol. A field that is left out means the protocol's
 * standard behaviour.
 */
export type Quirks = {
  temperature?: Support;
  /**
   * Whether it accepts a `toolChoice` of `required` or `{ name }`. `may-ignore`: it accepts them, but does not always
   * obey.
   */
  forcedChoice?: Support | "may-ignore";
  /** False if it accepts a `toolChoice` of `required`, but not one of `{ name }`. */
  namedChoice?: false;
  /** False if it has no `toolChoice` of `none`. The tools are then left out of the request. */
  noneChoice?: false;
  /** False if it refuses stop sequences. */
  stop?: false;
  /** How much of an output schema it can enforce. Default: `none`. */
  structuredOutput?: OutputSupport;
  /** How to ask for prompt caching: with a `prompt_cache_key`, or with `cache_control` marks on messages. */
  cache?: "key" | "marks";
  /** It turns schemas into grammars with llama.cpp's converter. */
  llamaCppSchemas?: true;
  /** The property keys that it refuses in a schema. */
  refusedKeys?: RegExp;
  /** It takes only Moonshot's subset of JSON Schema. */
  moonshotSchemas?: true;

  // Chat Completions
  /** The field for the output limit, if it is not `max_tokens`. */
  outputCapField?: "max_completion_tokens";
  /** False for a server that refuses `stream_options`, and reports usage anyway. */
  asksForUsage?: false;
  /** Its word for the `toolChoice` of `required`. */
  requiredChoice?: "any";
  /** It enforces an output schema only in OpenAI's strict form. */
  strictOutput?: true;
  /**
   * `alternating`: the user and the assistant must take turns. `bridged`: also, a user's message may not directly
   * follow a tool's result.
   */
  turns?: "alternating" | "bridged";
  /** Every assistant message must have `reasoning_content`, if only an empty one. */
  needsReasoning?: true;
  /** It takes files as `document_url` parts. */
  documentUrls?: true;
  /** Extra fields for the body of every request. */
  params?: Record<string, unknown>;

  // Responses
  /** False for a model that has no reasoning, and refuses a request that asks for its encrypted reasoning. */
  reasons?: false;

  // Anthropic
  /** The model's own output limit, if it is below our default `max_tokens`. */
  maxOutputTokens?: number;

  // Gemini
  /** False if a tool's result cannot hold images or files. */
  mediaInResults?: false;
};
