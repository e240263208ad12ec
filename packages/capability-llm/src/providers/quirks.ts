import { anthropicRefuses, moonshotRefuses } from "../schemas/key-aliases.ts";
import type { Quirks } from "../wire/quirks.ts";
import type { ProtocolName } from "./protocols.ts";

/** A vendor's or a model's quirks, with the protocol that it speaks. Default: `chat`. */
export type VendorQuirks = Quirks & { protocol?: ProtocolName };

/** Quirks by a pattern of model ids. Where several patterns match, a later one overrides an earlier one. */
export type ModelQuirks = readonly (readonly [RegExp, VendorQuirks])[];

// The patterns below are written so that a version newer than any they know gets the quirks of the newest known one.

export const openAiModels: ModelQuirks = [
  [/^(o\d|gpt-[5-9])/, { temperature: "no" }],
  [/^gpt-5\.[124](?!\d|.*(pro|codex))/, { temperature: "unless-thinking" }],
  [/^(gpt-[34]|chatgpt)/, { reasons: false }],
  [/^gpt-(3|4$|4-)/, { structuredOutput: "none" }],
];

/** These OpenAI models refuse tools on Chat Completions while they reason, so they need the Responses protocol. */
export const responsesOnly: ModelQuirks = [[/^gpt-(5\.([4-9]|\d\d)|[6-9])|codex|-pro\b/, { protocol: "responses" }]];

/**
 * The OpenAI model that an Azure deployment is named after, such as `gpt-5.4-mini` for `prod-GPT54-mini`. Digits that
 * run on, as in a date, are no version.
 */
export function deployedModel(deployment: string): string {
  const name = deployment.toLowerCase();
  const [, major, minor, rest] = /gpt[-_]?(\d)(\.\d+|[-_]?\d(?![\dk]))?(.*)/.exec(name) ?? [];
  if (major) return `gpt-${major}${minor?.replace(/^\D?/, ".") ?? ""}${rest}`;
  return /(?<![a-z\d])o[134]\b.*/.exec(name)?.[0] ?? name;
}

/** Kimi thinks by default from K2.5, and then refuses a forced tool choice. From K3 it takes `required`. */
export const kimiModels: ModelQuirks = [
  [/^(kimi|k\d)/, { temperature: "no", needsReasoning: true }],
  [/k2\.[5-9]|thinking|for-coding/, { forcedChoice: "no" }],
  [/^(kimi-)?k[3-9]/, { forcedChoice: "yes", namedChoice: false }],
];

/**
 * DashScope refuses a forced tool choice while a model thinks. Most of its models think by default, so these are the
 * ones that do not, and then the ones that cannot stop.
 */
export const dashScopeModels: ModelQuirks = [
  [/^qwen(-|[12]|3-(max|coder|omni|vl-(plus|flash)))|instruct/, { forcedChoice: "unless-thinking" }],
  [/^q[vw]q|thinking|deepseek-r1/, { forcedChoice: "no" }],
];

export const moonshotRules: Quirks = { moonshotSchemas: true, refusedKeys: moonshotRefuses };

export const claudeModels: ModelQuirks = [
  [/^claude-[a-z]+-(\d|preview)/, { temperature: "no", forcedChoice: "no" }],
  [/^claude-(\w+-4|\w+-5(?!-\d\b)|haiku-5-5)\b/, { forcedChoice: "unless-thinking" }],
  [/^claude-\w+-4(?!-[7-9]\b)/, { temperature: "unless-thinking" }],
  [/^claude-(3|\w+-4-(0|\d{8}))/, { structuredOutput: "none" }],
  [/^claude-3-(?!7)/, { maxOutputTokens: 4_096 }],
];

export const geminiModels: ModelQuirks = [
  [/^(models\/)?gemini-[12]\./, { structuredOutput: "schema", mediaInResults: false }],
  [/^(models\/)?gemma/, { structuredOutput: "none", mediaInResults: false }],
];

/**
 * Quirks that apply whichever provider serves a model. They come from an open model's chat template, or from a vendor's
 * rules for schemas, which hold behind a gateway too.
 */
export const anyProvider: ModelQuirks = [
  [/claude|anthropic/i, { refusedKeys: anthropicRefuses }],
  [/kimi|moonshot/i, moonshotRules],
  [/gemma/i, { turns: "alternating" }],
  [/(mi[sx]|mini|magi|dev|code|pix)s?tral/i, { turns: "bridged" }],
];

export function quirksFor(id: string, base: VendorQuirks, models: ModelQuirks): VendorQuirks {
  return Object.assign({}, base, ...models.filter(([pattern]) => pattern.test(id)).map(([, quirks]) => quirks));
}
