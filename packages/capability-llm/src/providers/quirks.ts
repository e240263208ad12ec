import type { Quirks } from "../wire/quirks.ts";
import type { ProtocolName } from "./protocols.ts";

/** A vendor's or a model's quirks, with the protocol that it speaks. Default: `chat`. */
export type VendorQuirks = Quirks & { protocol?: ProtocolName };

/** Quirks by a pattern of model ids. Of those that match, a later one overrides an earlier. */
export type ModelQuirks = readonly (readonly [RegExp, VendorQuirks])[];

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

export function quirksFor(id: string, base: VendorQuirks, models: ModelQuirks): VendorQuirks {
  return Object.assign({}, base, ...models.filter(([pattern]) => pattern.test(id)).map(([, quirks]) => quirks));
}
