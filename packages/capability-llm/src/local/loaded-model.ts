import { basename } from "node:path";
import { BelayError, messageOf } from "@agent/contracts";
import type { LlamaContextSequence, LlamaModel } from "node-llama-cpp";
import { type Engine, startEngine } from "./engine.ts";
import { type FindOptions, findModelFile, type ModelFile } from "./model-file.ts";
import type { ModelSource } from "./model-source.ts";
import { type ChatTemplate, chatTemplate } from "./prompt/chat-template.ts";
import { type Sampling, samplingFor } from "./sampling.ts";
import { sharedWork } from "./shared-work.ts";
import { unavailable } from "./unavailable.ts";

/**
 * A llama.cpp sequence, which holds the attention cache of one prompt. Requests must take turns on it: `idle` settles
 * when the last one in line has ended.
 */
export type Slot = { sequence: LlamaContextSequence; window: number; idle: Promise<unknown> };

type Weights = { model: LlamaModel; template: ChatTemplate; sampling: Sampling };

export type LoadedModel = Weights & { engine: Engine; name: string; slot: Slot };

/** GGUF's numbers for two types of token. */
const controlToken = 3;
const userDefinedToken = 4;

// These caches last as long as the process. Nothing in them keeps it from exiting.
const engines = sharedWork<Engine>();
const files = sharedWork<ModelFile>();
const weights = sharedWork<Weights>();
const slots = sharedWork<Slot>();

/**
 * Starts the engine, finds the file, loads the weights and makes a context. Each stage happens once per process,
 * however many callers ask for it.
 */
export async function loadModel(source: ModelSource, window: number, options: FindOptions): Promise<LoadedModel> {
  const { env, signal } = options;
  // The engine comes first, so that nothing is downloaded that could not be run.
  const engine = await engines("", signal, () => startEngine());
  const key = JSON.stringify([source, env.BELAY_CACHE_DIR, env.HF_ENDPOINT]);
  const { path, name } = await files(key, signal, (signal) => findModelFile(source, { ...options, signal }));
  const loaded = await weights(path, signal, (signal) => loadWeights(engine, path, signal));
  const size = Math.min(window, loaded.model.trainContextSize);
  const slot = await slots(`${size} ${path}`, signal, (signal) => createSlot(loaded.model, name, size, signal));
  return { ...loaded, engine, name, slot };
}

async function loadWeights({ llama, errors }: Engine, path: string, signal: AbortSignal): Promise<Weights> {
  errors.length = 0;
  const model = await llama.loadModel({ modelPath: path, loadSignal: signal }).catch((cause: unknown) => {
    throw new BelayError(
      "model_file_invalid",
      `Cannot load ${path}: ${errors[0] ?? messageOf(cause)}. If the file is damaged, delete it and download it ` +
        "again. Otherwise choose a smaller model, or one that llama.cpp supports.",
      { cause },
    );
  });
  try {
    const { chat_template: source, ggml } = model.fileInfo.metadata.tokenizer;
    if (!source) throw new Error("it has no chat template");
    const isMarkup = (token: string, id: number): boolean =>
      ggml.token_type?.[id] === controlToken ||
      (ggml.token_type?.[id] === userDefinedToken && /^[<[]/.test(token) && source.includes(token));
    const template = chatTemplate(source, {
      bos: model.tokens.bosString ?? "",
      eos: model.tokens.eosString ?? "",
      control: ggml.tokens.filter(isMarkup),
    });
    return { model, template, sampling: samplingFor(model.fileInfo.metadata.general, basename(path)) };
  } catch (cause) {
    await model.dispose();
    const message = `Cannot chat with ${path}: ${messageOf(cause)}. Choose an instruction-tuned model.`;
    throw new BelayError("model_file_invalid", message, { cause });
  }
}

async function createSlot(model: LlamaModel, name: string, size: number, signal: AbortSignal): Promise<Slot> {
  try {
    const context = await model.createContext({ contextSize: size, createSignal: signal });
    // node-llama-cpp keeps one token of the context free, and would silently drop the oldest tokens rather than use it.
    const window = Math.min(size, context.contextSize - 1);
    return { sequence: context.getSequence(), window, idle: Promise.resolve() };
  } catch (error) {
    const why = messageOf(error);
    throw unavailable(`No room for ${name} with a window of ${size} tokens (${why}). Lower its contextWindow.`, error);
  }
}
