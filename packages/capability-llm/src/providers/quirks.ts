import type { OutputSupport, ProtocolName } from "@agent/contracts";

export type Support = "yes" | "no" | "unless-thinking";

/** How a vendor or a model departs from its protocol. Left out, each means that it does not. */
export type Quirks = {
  protocol?: ProtocolName;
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

/** Quirks by a pattern of model ids. Of those that match, a later one overrides an earlier. */
export type ModelQuirks = readonly (readonly [RegExp, Quirks])[];

// A version that no pattern knows is taken to be like the newest that they do.

export const openAiModels: ModelQuirks = [
  [/^(o\d|gpt-[5-9])/, { temperature: "no" }],
  [/^gpt-5\.[124](?!.*(pro|codex))/, { temperature: "unless-thinking" }],
  [/^(gpt-[34]|chatgpt)/, { reasons: false }],
  [/^gpt-(3|4$|4-)/, { structuredOutput: "none" }],
];

/** These refuse tools on Chat Completions while they reason. */
export const responsesOnly: ModelQuirks = [[/^gpt-(5\.[6-9]|[6-9])|codex|-pro\b/, { protocol: "responses" }]];

export const claudeModels: ModelQuirks = [
  [/^claude-[a-z]+-(\d|preview)/, { temperature: "no", forcedChoice: "no" }],
  [/^claude-(\w+-4|\w+-5(?!-\d\b)|haiku-5-5)\b/, { forcedChoice: "unless-thinking" }],
  [/^claude-\w+-4(?!-[7-9]\b)/, { temperature: "unless-thinking" }],
  [/^claude-(3|\w+-4-(0|\d{8}))/, { structuredOutput: "none" }],
  [/^claude-3-(?!7)/, { mostOutputTokens: 4_096 }],
];

export const geminiModels: ModelQuirks = [
  [/^(models\/)?gemini-[12]\./, { structuredOutput: "schema", mediaInResults: false }],
  [/^(models\/)?gemma/, { structuredOutput: "none", mediaInResults: false }],
];

/** These come with a model's chat template, wherever it is served. */
export const openModels: ModelQuirks = [
  [/gemma/i, { turns: "alternating" }],
  [/(mi[sx]|mini|magi|dev|code|pix)s?tral/i, { turns: "bridged" }],
];

export function quirksFor(id: string, base: Quirks, models: ModelQuirks): Quirks {
  return Object.assign({}, base, ...models.filter(([pattern]) => pattern.test(id)).map(([, quirks]) => quirks));
}
