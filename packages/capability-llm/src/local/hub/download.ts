import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { isBelayError, messageOf } from "@agent/contracts";
import { temporaryName } from "../atomic-file.ts";
import { convertLlama, describeLlama } from "../convert/convert-llama.ts";
import { unavailable } from "../unavailable.ts";
import { sweepAbandoned } from "./cache.ts";
import { chooseGguf, wholeModels } from "./choose-gguf.ts";
import { type HubFile, listFiles, type Remote } from "./hub.ts";
import { formatSize, type Output, progress } from "./progress.ts";
import { saveFile } from "./save-file.ts";

/** A repository to download, the cache folder that it goes in, and where to report progress. */
export type Download = Remote & { cache: string; output: Output };

const weightsName = "model.safetensors";
const describingNames = ["config.json", "tokenizer.json", "tokenizer_config.json"];

/** Puts a repository's model in the cache as one GGUF file, converting it if need be, and returns its path. */
export async function download(job: Download, quant: string | undefined): Promise<string> {
  const { repo, cache } = job;
  const files = await listFiles(job);
  const names = files.map(({ path }) => path);
  await sweepAbandoned(join(cache, repo));

  const chosen = chooseGguf(names, quant);
  const gguf = files.find(({ path }) => path === chosen);
  if (gguf) return saveWeights(job, gguf);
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
  return convert(job, describing, weights);
}

async function convert(job: Download, describing: HubFile[], weights: HubFile): Promise<string> {
  const { repo, cache, output, signal } = job;
  const target = join(cache, repo, `${basename(repo)}-F16.gguf`);
  const scratch = temporaryName(target);
  try {
    for (const file of describing) await saveFile(job, file, scratch);
    const description = await describeLlama(scratch);
    // The weights are saved outside the scratch folder, so that a later process can find and resume an unfinished
    // download.
    const saved = await saveWeights(job, weights);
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

function saveWeights(job: Download, file: HubFile): Promise<string> {
  const { repo, cache, output } = job;
  output.write(`Downloading the local model ${repo} (${formatSize(file.size)}) to ${cache}\n`);
  const bar = progress(file.size, output);
  let hasBegun = false;
  const onBytes = (bytes: number): void => {
    if (!hasBegun && bytes > 0) output.write(`Going on from the ${formatSize(bytes)} of an earlier download.\n`);
    hasBegun = true;
    bar.show(bytes);
  };
  return saveFile(job, file, join(cache, repo), onBytes).finally(bar.end);
}
