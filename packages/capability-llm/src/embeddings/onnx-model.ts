import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { BelayError, messageOf } from "@agent/contracts";
import { Tokenizer } from "@huggingface/tokenizers";
import type { Env } from "../env.ts";
import { cacheFolder } from "../local/hub/cache.ts";
import { type HubFile, hubFrom, listFiles } from "../local/hub/hub.ts";
import { formatSize, progress } from "../local/hub/progress.ts";
import { saveFile } from "../local/hub/save-file.ts";
import { reasonOf, refusalStatus } from "../local/unavailable.ts";
import { findRuntime, onnxThread } from "./onnx-thread.ts";

export type Source = { repo: string } | { folder: string };
export type EmbedOne = (text: string) => Promise<number[]>;

const tokenizerFiles = ["tokenizer.json", "tokenizer_config.json"];
const weightsFiles = ["onnx/model_quantized.onnx", "onnx/model.onnx"];

/** Longer texts are cut to this many tokens, because sentence models are trained on no more. */
const maxTokens = 256;

export async function loadOnnxModel(source: Source, env: Env): Promise<EmbedOne> {
  const name = "repo" in source ? source.repo : source.folder;
  const library = findRuntime();
  try {
    const folder = "repo" in source ? await downloaded(source.repo, env) : source.folder;
    const [vocabulary, config] = await Promise.all(
      tokenizerFiles.map(async (file) => JSON.parse(await readFile(join(folder, file), "utf8"))),
    );
    const tokenizer = new Tokenizer(vocabulary, config);
    const run = await onnxThread(library, join(folder, weightsIn(folder) ?? "onnx/model.onnx"));

    return async (text) => {
      const all: number[] = tokenizer.encode(text.slice(0, maxTokens * 12)).ids;
      const ids = all.length <= maxTokens ? all : [...all.slice(0, maxTokens - 1), ...all.slice(-1)];
      const { data, dims } = await run(ids);
      // BGE models put a text's meaning in the vector of its first token. For other models it is the mean over all
      // tokens.
      return pooled(data, dims.at(-1) ?? 0, /\bbge\b/i.test(name) || dims.length < 3 ? 1 : ids.length);
    };
  } catch (cause) {
    const message = `The embedding model ${name} cannot be loaded: ${reasonOf(cause) ?? messageOf(cause)}`;
    throw new BelayError("model_unavailable", message, { cause });
  }
}

function weightsIn(folder: string): string | undefined {
  return weightsFiles.find((file) => existsSync(join(folder, file)));
}

/**
 * The cache folder of a repository, downloaded if need be. The weights are saved last, so a folder that has them is
 * complete.
 */
async function downloaded(repo: string, env: Env): Promise<string> {
  const folder = join(cacheFolder(env), repo);
  if (weightsIn(folder)) return folder;
  const remote = { hub: hubFrom(env), repo, signal: new AbortController().signal };
  const top = await listFiles(remote);
  const inOnnx = await listFiles(remote, "onnx").catch((error) => {
    if (refusalStatus(error) === 404) return [];
    throw error;
  });
  const listed = (path: string): HubFile[] => [...top, ...inOnnx].filter((file) => file.path === path);
  const [weights] = weightsFiles.flatMap(listed);
  const tokenizer = tokenizerFiles.flatMap(listed);
  if (!weights || tokenizer.length < tokenizerFiles.length)
    throw new Error("it has no onnx/model.onnx with a tokenizer.json. Name one that has.");
  process.stderr.write(`Downloading the embedding model ${repo} (${formatSize(weights.size)}) to ${folder}\n`);
  for (const file of tokenizer) await saveFile(remote, file, folder);
  const bar = progress(weights.size, process.stderr);
  await saveFile(remote, weights, folder, bar.show).finally(bar.end);
  return folder;
}

/** The mean of the first `tokens` vectors in `states`, each of which has `width` numbers. */
function pooled(states: Float32Array, width: number, tokens: number): number[] {
  const mean = new Array<number>(width).fill(0);
  for (let at = 0; at < tokens * width; at++)
    mean[at % width] = (mean[at % width] as number) + (states[at] as number) / tokens;
  return mean;
}
