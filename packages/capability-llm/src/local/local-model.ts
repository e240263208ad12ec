import type { Model } from "@agent/contracts";
import type { Env } from "../env.ts";
import { modelWarnings } from "../model-warnings.ts";
import type { ModelConfig } from "../providers/model-config.ts";
import type { LoadedModel } from "./loaded-model.ts";
import { modelSource } from "./model-source.ts";
import { chosenSampling } from "./sampling.ts";

/** Memory for the whole context window is reserved at load, so a model's own maximum would be a costly default. */
const defaultContextWindow = 8_192;

/**
 * A model that runs in this process, on llama.cpp. Nothing is read, fetched or imported before its first use.
 * Replies hold calls in their text, as the model wrote them, for the parser to extract.
 */
export function localModel(config: ModelConfig, env: Env): Model {
  const source = modelSource(config.id);
  const { contextWindow = defaultContextWindow, idleTimeoutMs } = config;
  const warn = modelWarnings(`${config.provider}/${config.id}`);
  let loaded: LoadedModel | undefined;

  async function load(signal: AbortSignal): Promise<LoadedModel> {
    if (loaded) return loaded;
    const { loadModel } = await import("./loaded-model.ts");
    loaded = await loadModel(source, contextWindow, { env, output: process.stderr, signal, idleTimeoutMs });
    return loaded;
  }

  return {
    provider: config.provider,
    id: config.id,
    contextWindow,
    price: config.price ?? { inputPerMTok: 0, outputPerMTok: 0 },
    timeoutMs: config.timeoutMs,
    async load({ signal }) {
      await load(signal);
    },
    async generate(request, options) {
      const chosen = chosenSampling(request.settings, warn);
      const usual = await load(options.signal);
      const model = { ...usual, sampling: { ...usual.sampling, ...chosen } };
      const { generate } = await import("./generate.ts");
      return generate(model, request, config.stream === false ? { ...options, onDelta() {} } : options);
    },
  };
}
