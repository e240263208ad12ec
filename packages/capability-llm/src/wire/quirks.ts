export const outputSupports = ["none", "json", "schema", "schema-with-tools"] as const;

/** What a server can enforce: nothing, any JSON, a schema, or a schema even when it is offered tools. */
export type OutputSupport = (typeof outputSupports)[number];

export type Support = "yes" | "no" | "unless-thinking";

/** How a vendor or a model departs from its protocol. Left out, each means that it does not. */
export type Quirks = {
  temperature?: Support;
  /** `toolChoice` `required` or `{ name }`. `may-ignore`: it takes them, but does not always keep to them. */
  forcedChoice?: Support | "may-ignore";
  /** False if `none` can be had only by offering no tools. */
  noneChoice?: false;
  stop?: false;
  /** Default: `none`. */
  structuredOutput?: OutputSupport;
  /** `key`: `prompt_cache_key` helps its cache. `marks`: it caches only up to a `cache_control`. */
  cache?: "key" | "marks";
  /** It turns schemas into a llama.cpp grammar, and gives up on all of it if one length or count reaches 2,000. */
  smallBounds?: true;

  // Chat Completions
  outputCapField?: "max_completion_tokens";
  /** False for a server that refuses `stream_options`, and reports usage anyway. */
  asksForUsage?: false;
  requiredChoice?: "any";
  /** It enforces an output schema only in OpenAI's strict form. */
  strictOutput?: true;
  /** `alternating`: the user and the assistant must take turns. `bridged`: nor may the user follow a tool. */
  turns?: "alternating" | "bridged";
  /** Every assistant message must have `reasoning_content`, if only an empty one. */
  needsReasoning?: true;
  documentUrls?: true;
  /** Sent with every request. */
  params?: Record<string, unknown>;

  // Responses
  /** False for a model that has no reasoning to hand over, and refuses to be asked for it. */
  reasons?: false;

  // Anthropic
  mostOutputTokens?: number;

  // Gemini
  mediaInResults?: false;
};
