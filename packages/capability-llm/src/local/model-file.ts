import { open } from "node:fs/promises";
import { basename } from "node:path";
import { BelayError, messageOf } from "@agent/contracts";
import type { Env } from "../env.ts";
import { cacheFolder, findCached } from "./hub/cache.ts";
import { download } from "./hub/download.ts";
import { hubFrom } from "./hub/hub.ts";
import type { Output } from "./hub/progress.ts";
import type { ModelSource, RepoSource } from "./model-source.ts";
import { refusalStatus, unavailable } from "./unavailable.ts";

/**
 * A GGUF file on this disk. `name` is reported as the reply's `modelVersion`: it is the repository, or the name of the
 * user's file.
 */
export type ModelFile = { path: string; name: string };

export type FindOptions = {
  env: Env;
  output: Output;
  signal: AbortSignal;
  idleTimeoutMs?: number;
};

/**
 * Finds the source's GGUF file, and downloads it if need be. If any of the source's repositories is cached, the network
 * is not used.
 */
export async function findModelFile(source: ModelSource, options: FindOptions): Promise<ModelFile> {
  if (source.type === "hub") return fromHub(source.repos, options);
  await checkGguf(source.path);
  return { path: source.path, name: basename(source.path) };
}

async function fromHub(repos: readonly RepoSource[], options: FindOptions): Promise<ModelFile> {
  const { env, output, signal } = options;
  const cache = cacheFolder(env);
  const chosen = ({ repo, isTooSmallForWrites }: RepoSource, path: string): ModelFile => {
    if (isTooSmallForWrites)
      output.write(
        `${repo} is too small to be trusted with tools that change things. Have a person approve each of them, or name a larger model.\n`,
      );
    return { path, name: repo };
  };
  for (const [index, source] of repos.entries()) {
    const path = await findCached(cache, source);
    if (path === undefined) continue;
    const better = index > 0 ? ` It is a fallback: name local/${repos[0]?.repo} to try for the default again.` : "";
    output.write(`Using the local model ${source.repo}, from the cache.${better}\n`);
    return chosen(source, path);
  }

  const hub = hubFrom(env, options.idleTimeoutMs);
  const refusals: string[] = [];
  for (const [index, source] of repos.entries()) {
    try {
      return chosen(source, await download({ hub, repo: source.repo, signal, cache, output }, source.quant));
    } catch (error) {
      const status = refusalStatus(error);
      if (status === undefined || repos.length === 1) throw error;
      refusals.push(`${source.repo} (${status})`);
      const next = repos[index + 1];
      if (next) output.write(`The model hub refused ${refusals.at(-1)}; trying ${next.repo}.\n`);
    }
  }
  throw unavailable(`The model hub refused every default model: ${refusals.join(", ")}.`);
}

async function checkGguf(path: string): Promise<void> {
  const magic = Buffer.alloc(4);
  try {
    const file = await open(path);
    await file.read(magic, 0, magic.length, 0).finally(() => file.close());
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") {
      throw new BelayError("model_file_missing", `There is no model file at ${path}. Check the path.`, { cause });
    }
    const why = code === "EISDIR" ? "it is a folder" : messageOf(cause);
    throw new BelayError("model_file_invalid", `Cannot read ${path}: ${why}. Name a .gguf file.`, { cause });
  }
  if (!magic.equals(Buffer.from("GGUF"))) {
    throw new BelayError("model_file_invalid", `${path} is not a GGUF file. Download the model's .gguf file again.`);
  }
}
