import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { isBelayError, messageOf } from "@agent/contracts";
import { temporaryName } from "../atomic-file.ts";
import { convertLlama, describeLlama } from "../convert/convert-llama.ts";
import type { RepoSource } from "../model-source.ts";
import { unavailable } from "../unavailable.ts";
import { sweepAbandoned } from "./cache.ts";
import { chooseGguf, wholeModels } from "./choose-gguf.ts";
import { type Hub, type HubFile, listFiles } from "./hub.ts";
import { formatSize, type Output, progress } from "./progress.ts";
import { saveFile } from "./save-file.ts";

export type DownloadOptions = { hub: Hub; cache: string; output: Output; signal: AbortSignal };

const weightsName = "model.safetensors";
const describingNames = ["config.json", "tokenizer.json", "tokenizer_config.json"];

/** Puts a repository's model in the cache as one GGUF file, converting it if need be, and returns its path. */
export async function download({ repo, quant }: RepoSource, options: DownloadOptions): Promise<string> {
  const files = await listFiles(options.hub, repo, options.signal);
  const names = files.map(({ path }) => path);
  const folder = join(options.cache, repo);
  await sweepAbandoned(folder);

  const chosen = chooseGguf(names, quant);
  const gguf = files.find(({ path }) => path === chosen);
  if (gguf) return saveWeights(repo, gguf, folder, options);
  const offered = wholeModels(names);
  if (offered.length > 0) throw unavailable(`${repo} has no ${quant} file. It has: ${offered.join(", ")}.`);

  const weights = files.find(({ path }) => path === weightsName);
  if (!weights || !describingNames.every((name) => names.includes(name))) {
    throw unavailable(`${repo} has neither a single-file GGUF model nor a ${weightsName} with its tokenizer.`);
  }
  if (quant !== undefined && quant.toUpperCase() !== "F16") {
    throw unavailable(`${repo} has no GGUF files, and Belay converts without quantising. Leave out ":${quant}".`);
  }
  const describing = files.filter(({ path }) => describingNames.includes(path) || path === "chat_template.jinja");
  return convert(repo, describing, weights, options);
}

async function convert(repo: string, small: HubFile[], weights: HubFile, options: DownloadOptions): Promise<string> {
  const { hub, cache, output, signal } = options;
  const target = join(cache, repo, `${basename(repo)}-F16.gguf`);
  const scratch = temporaryName(target);
  try {
    for (const file of small) await saveFile(hub, repo, file, scratch, { signal });
    const description = await describeLlama(scratch);
    // The weights are saved outside the scratch folder, so that a later process can find and resume an unfinished
    // download.
    const saved = await saveWeights(repo, weights, join(cache, repo), options);
    output.write("Converting it to GGUF.\n");
    await convertLlama(description, saved, target, signal).finally(() => rm(saved, { force: true }));
    return target;
  } catch (error) {
    signal.throwIfAborted();
    // If the target exists, another process has converted the same weights and then removed them.
    if (existsSync(target)) return target;
    if (isBelayError(error)) throw error;
    throw unavailable(`${repo} has no GGUF file, and Belay cannot convert it: ${messageOf(error)}.`, error);
  } finally {
    await rm(scratch, { recursive: true, force: true }).catch(() => {});
  }
}

async function saveWeights(repo: string, file: HubFile, folder: string, options: DownloadOptions): Promise<string> {
  const { hub, cache, output, signal } = options;
  output.write(`Downloading the local model ${repo} (${formatSize(file.size)}) to ${cache}\n`);
  const bar = progress(file.size, output);
  let hasBegun = false;
  const onProgress = (bytes: number): void => {
    if (!hasBegun && bytes > 0) output.write(`Going on from the ${formatSize(bytes)} of an earlier download.\n`);
    hasBegun = true;
    bar.show(bytes);
  };
  try {
    return await saveFile(hub, repo, file, folder, { signal, onProgress });
  } finally {
    bar.end();
  }
}
