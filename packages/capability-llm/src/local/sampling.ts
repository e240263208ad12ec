import type { ModelSettings } from "@agent/contracts";
import { amount, check, numeric, withoutUndefined } from "@agent/contracts/options";
import * as z from "zod";
import type { Warn } from "../model-warnings.ts";

/** A `temperature` of 0 always takes the likeliest token. */
export type Sampling = {
  temperature: number;
  topK: number;
  topP: number;
  minP?: number;
  presencePenalty?: number;
  seed?: number;
};

/** The `general` part of a GGUF file's metadata. A converter copies `sampling` from the model's generation_config.json. */
export type ModelFacts = {
  architecture?: string;
  name?: string;
  sampling?: { temp?: number; top_k?: number; top_p?: number };
};

/**
 * The sampling that each family's makers advise with thinking off. The first match is used. It overrides the values in
 * the GGUF file, which for a model that can think are meant for thinking. Where the makers name no top-k, it is
 * Transformers' default of 50.
 */
const families: readonly [RegExp, Sampling][] = [
  [/qwen ?3/, { temperature: 0.7, topK: 20, topP: 0.8, presencePenalty: 1.5 }],
  [/qwen ?2/, { temperature: 0.7, topK: 20, topP: 0.8 }],
  [/smollm3/, { temperature: 0.6, topK: 50, topP: 0.95 }],
  [/gemma[-_ ]?[34]/, { temperature: 1, topK: 64, topP: 0.95 }],
  [/mistral[-_ ]nemo/, { temperature: 0.3, topK: 50, topP: 1 }],
  [/(mistral|devstral)[-_ ]small/, { temperature: 0.15, topK: 50, topP: 1 }],
  [/llama[-_ ]?3/, { temperature: 0.6, topK: 50, topP: 0.9 }],
];

/**
 * A model's default sampling: its family's, or else its file's, or else greedy decoding. An agent's own settings
 * override it.
 */
export function samplingFor({ architecture, name, sampling }: ModelFacts, fileName: string): Sampling {
  const label = [architecture, name, fileName].join("/").toLowerCase();
  const { temp = 0, top_k = 40, top_p = 0.95 } = sampling ?? {};
  return families.find(([pattern]) => pattern.test(label))?.[1] ?? { temperature: temp, topK: top_k, topP: top_p };
}

const share = numeric(z.number().min(0).max(1));

/** The `extraParams` that a local model reads. They have the names that llama.cpp's server and vLLM give them. */
const samplingParams = z
  .object({
    temperature: amount,
    top_k: numeric(z.int()),
    top_p: share,
    min_p: share,
    presence_penalty: numeric(z.number()),
    seed: numeric(z.uint32()),
  })
  .partial();

/** The sampling that an agent's settings ask for. It has no field that they leave out. */
export function chosenSampling({ temperature, extraParams = {} }: ModelSettings, warn: Warn): Partial<Sampling> {
  const known = Object.keys(samplingParams.shape);
  for (const name of Object.keys(extraParams)) {
    if (!known.includes(name)) warn(`ignores settings.extraParams.${name}. It reads only ${known.join(", ")}.`);
  }
  const params = check(samplingParams, extraParams, "settings.extraParams");
  const { top_k: topK, top_p: topP, min_p: minP, presence_penalty: presencePenalty, seed } = params;
  return withoutUndefined({ temperature: params.temperature ?? temperature, topK, topP, minP, presencePenalty, seed });
}
