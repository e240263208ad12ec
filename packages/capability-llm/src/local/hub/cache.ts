import { readdir, rm, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Env } from "../../env.ts";
import { temporarySuffix } from "../atomic-file.ts";
import { expandHome, type RepoSource } from "../model-source.ts";
import { chooseGguf } from "./choose-gguf.ts";
import { unfinishedSuffix } from "./save-file.ts";

const hourMs = 60 * 60_000;

export function cacheFolder(env: Env, platform: string = process.platform): string {
  if (env.BELAY_CACHE_DIR) return resolve(expandHome(env.BELAY_CACHE_DIR));
  if (platform === "darwin") return join(homedir(), "Library", "Caches", "belay", "models");
  if (platform === "win32") return join(env.LOCALAPPDATA || join(homedir(), "AppData", "Local"), "belay", "models");
  return join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "belay", "models");
}

/**
 * The path of the repository's model in the cache, if it is there. A file gets its `.gguf` name only once it is
 * complete, so no other check is needed.
 */
export async function findCached(cache: string, { repo, quant }: RepoSource): Promise<string | undefined> {
  const name = chooseGguf(await readdir(join(cache, repo)).catch(() => []), quant);
  return name === undefined ? undefined : join(cache, repo, name);
}

/**
 * Removes temporary files that have not changed for an hour, and unfinished downloads that have not changed for a week.
 */
export async function sweepAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder, { recursive: false }).catch(() => [])) {
    if (!name.endsWith(temporarySuffix) && !name.endsWith(unfinishedSuffix)) continue;
    const abandonedAfterMs = name.endsWith(unfinishedSuffix) ? 7 * 24 * hourMs : hourMs;
    const path = join(folder, name);
    const inside = (await readdir(path).catch(() => [])).map((child) => join(path, child));
    const touched = await Promise.all(
      [path, ...inside].map((each) => stat(each).then(({ mtimeMs }) => mtimeMs, Date.now)),
    );
    if (Date.now() - Math.max(...touched) > abandonedAfterMs) {
      await rm(path, { recursive: true, force: true }).catch(() => {});
    }
  }
}
