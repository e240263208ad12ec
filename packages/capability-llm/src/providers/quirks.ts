import type { Quirks } from "../wire/quirks.ts";
import type { ProtocolName } from "./protocols.ts";

/** A vendor's or a model's quirks, with the protocol that it speaks. Default: `chat`. */
export type VendorQuirks = Quirks & { protocol?: ProtocolName };

/** Quirks by a pattern of model ids. Where several patterns match, a later one overrides an earlier one. */
export type ModelQuirks = readonly (readonly [RegExp, VendorQuirks])[];

// The patterns below are written so that a version newer than any they know gets the quirks of the newest known one.

export const openAiModels: ModelQuirks = [
  [/^(o\d|gpt-[5-9])/, { temperature: "no" }],
  [/^gpt-5\.[124](?!.*(pro|codex))/, { temperature: "unless-thinking" }],
  [/^(gpt-[34]|chatgpt)/, { reasons: false }],
  [/^gpt-(3|4$|4-)/, { structuredOutput: "none" }],
];

/** These OpenAI models refuse tools on Chat Completions while they reason, so they need the Responses protocol. */
export const responsesOnly: ModelQuirks = [[/^gpt-(5\.[6-9]|[6-9])|codex|-pro\b/, { protocol: "responses" }]];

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

/** Quirks that come from an open model's chat template, and so apply whichever provider serves it. */
export const openModels: ModelQuirks = [
  [/gemma/i, { turns: "alternating" }],
  [/(mi[sx]|mini|magi|dev|code|pix)s?tral/i, { turns: "bridged" }],
];

export function quirksFor(id: string, base: VendorQuirks, models: ModelQuirks): VendorQuirks {
  return Object.assign({}, base, ...models.filter(([pattern]) => pattern.test(id)).map(([, quirks]) => quirks));
}
