import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { BelayError } from "@agent/contracts";

export type RepoSource = { repo: string; quant?: string; isTooSmallForWrites?: true };

/** Where a local model comes from: a file, or the first of `repos` that the hub will serve. */
export type ModelSource = { type: "file"; path: string } | { type: "hub"; repos: readonly RepoSource[] };

/**
 * The models that `local/default` tries, in order. The first is the quickest that is good at tools. The second is as
 * good and has another publisher, so the hub is unlikely to refuse both. The last has no tool training, and is there so
 * that something runs when all others are refused.
 */
export const defaultRepos: readonly RepoSource[] = [
  { repo: "Qwen/Qwen3-1.7B-GGUF" },
  { repo: "ggml-org/SmolLM3-3B-GGUF" },
  { repo: "Qwen/Qwen3-0.6B-GGUF", isTooSmallForWrites: true },
  { repo: "HuggingFaceTB/SmolLM2-135M-Instruct", isTooSmallForWrites: true },
];

/**
 * Tells from the form of an id whether it is a path or a repository. The disk is not consulted, so a mistyped path is
 * never sent to the hub.
 */
export function modelSource(id: string): ModelSource {
  if (id === "default") return { type: "hub", repos: defaultRepos };
  if (isPath(id)) return { type: "file", path: resolve(expandHome(id)) };
  const [, repo, quant] = /^(\w[\w.-]*\/\w[\w.-]*)(?::([\w-]+))?$/.exec(id) ?? [];
  if (repo !== undefined) return { type: "hub", repos: [{ repo, quant }] };
  throw new BelayError(
    "invalid_config",
    `"${id}" does not name a local model. Use local/default, local/<owner>/<repository> ` +
      "(optionally with a quantisation, as in :Q4_K_M), or local/<path to a .gguf file>.",
  );
}

/** A local model's id, with a relative path made to start from `folder`. */
export function localIdFrom(folder: string, id: string): string {
  return isPath(id) && expandHome(id) === id ? resolve(folder, id) : id;
}

function isPath(id: string): boolean {
  return /\.gguf$/i.test(id) || /^(~|\.\.?)[/\\]/.test(id) || isAbsolute(id);
}

export function expandHome(path: string): string {
  return /^~([/\\]|$)/.test(path) ? join(homedir(), path.slice(1)) : path;
}
