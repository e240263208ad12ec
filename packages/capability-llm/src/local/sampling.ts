/** A `temperature` of 0 always takes the likeliest token. */
export type Sampling = { temperature: number; topK: number; topP: number; presencePenalty?: number };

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
 * A model's default sampling: its family's, or else its file's, or else greedy decoding. An agent's own temperature
 * overrides the one given here.
 */
export function samplingFor({ architecture, name, sampling }: ModelFacts, fileName: string): Sampling {
  const label = [architecture, name, fileName].join("/").toLowerCase();
  const { temp = 0, top_k = 40, top_p = 0.95 } = sampling ?? {};
  return families.find(([pattern]) => pattern.test(label))?.[1] ?? { temperature: temp, topK: top_k, topP: top_p };
}
