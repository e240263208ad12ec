import { expect, it } from "vitest";
import { chosenSampling, samplingFor } from "./sampling.ts";

it("gives Qwen3 its card's values for thinking off, and not its file's", () => {
  const sampling = samplingFor({ architecture: "qwen3", sampling: { temp: 0.6, top_p: 0.95 } }, "model.gguf");
  expect(sampling).toEqual({ temperature: 0.7, topP: 0.8, topK: 20, presencePenalty: 1.5 });
});

it.each([
  ["smollm3", "Weights", "a.gguf", 0.6],
  ["qwen2", "Qwen2.5 3B Instruct", "a.gguf", 0.7],
  ["gemma4", undefined, "a.gguf", 1],
  ["llama", "Llama 3.2 3B Instruct", "a.gguf", 0.6],
  ["llama", undefined, "Mistral-Nemo-Instruct-2407-Q4_K_M.gguf", 0.3],
  ["llama", "Mistral-Small-3.2-24B", "a.gguf", 0.15],
  ["llama", "360M", "SmolLM2-360M-Instruct-F16.gguf", 0],
  ["llama", "3B chat", "a.gguf", 0],
])("samples %s %s in %s at %d", (architecture, name, file, temperature) => {
  expect(samplingFor({ architecture, name }, file).temperature).toBe(temperature);
});

it("takes the file's own values for a family that it does not know", () => {
  const sampling = samplingFor({ architecture: "new", sampling: { temp: 0.4, top_k: 7, top_p: 0.5 } }, "a.gguf");
  expect(sampling).toEqual({ temperature: 0.4, topK: 7, topP: 0.5 });
});

it("lets an agent turn its family's presence penalty off", () => {
  expect(chosenSampling({ extraParams: { presence_penalty: 0 } }, () => {})).toStrictEqual({ presencePenalty: 0 });
});
