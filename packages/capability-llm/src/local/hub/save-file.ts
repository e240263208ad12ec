import { createHash } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { type FileHandle, mkdir, open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { diskError } from "../atomic-file.ts";
import { unavailable } from "../unavailable.ts";
import { fileBytes, type Hub, type HubFile } from "./hub.ts";

export const unfinishedSuffix = ".download";

export type SaveOptions = {
  signal: AbortSignal;
  /** Told how many of the file's bytes are on disk: first those of an earlier download, if any, then as they come. */
  onProgress?: (bytes: number) => void;
};

/**
 * Saves a listed file under `folder` and returns its path, which appears only once the file is whole and verified.
 * What has arrived is kept, so a download that breaks off goes on from there, now or in a later process.
 */
export async function saveFile(
  hub: Hub,
  repo: string,
  file: HubFile,
  folder: string,
  options: SaveOptions,
): Promise<string> {
  const path = join(folder, file.path);
  // Named for its content, so that another version of the file is never joined to it. Processes that download at once
  // share it: each writes the same bytes to the same places.
  const version = createHash("sha256").update(JSON.stringify(file)).digest("hex").slice(0, 12);
  const unfinished = `${path}.${version}${unfinishedSuffix}`;
  try {
    await mkdir(dirname(path), { recursive: true });
    const handle = await open(unfinished, constants.O_RDWR | constants.O_CREAT);
    const fault = await fill(handle, hub, repo, file, options)
      .then(() => faultOf(handle, file))
      .finally(() => handle.close());
    if (fault) {
      await rm(unfinished, { force: true });
      throw unavailable(`The download of ${file.path} from ${repo} ${fault}. Try again.`);
    }
    await rename(unfinished, path);
  } catch (error) {
    const wasBeaten = (error as NodeJS.ErrnoException).code === "ENOENT" && existsSync(path);
    if (!wasBeaten) throw diskError(error, dirname(path));
  }
  return path;
}

/** Fetches what the file lacks. A connection that fails is made again for as long as each brings something new. */
async function fill(handle: FileHandle, hub: Hub, repo: string, file: HubFile, options: SaveOptions): Promise<void> {
  const { signal, onProgress } = options;
  let { size: kept } = await handle.stat();
  while (kept < file.size) {
    const before = kept;
    onProgress?.(kept);
    try {
      for await (const { at, bytes } of fileBytes(hub, repo, file, kept, signal)) {
        for (let done = 0; done < bytes.length; )
          done += (await handle.write(bytes, done, bytes.length - done, at + done)).bytesWritten;
        kept = Math.max(kept, at + bytes.length);
        if (kept > file.size) break;
        onProgress?.(kept);
      }
      break;
    } catch (error) {
      if (kept === before || signal.aborted || "syscall" in Object(error)) throw error;
    }
  }
  await handle.sync();
}

/** Why the bytes are not those that the hub listed. */
async function faultOf(handle: FileHandle, { size, sha256 = "" }: HubFile): Promise<string | undefined> {
  const found = (await handle.stat()).size;
  if (found !== size) return `gave ${found} bytes instead of ${size}`;
  // The hub masks a gated file's checksum.
  if (!/^[0-9a-f]{64}$/.test(sha256)) return undefined;
  const hash = createHash("sha256");
  for await (const chunk of handle.createReadStream({ start: 0, autoClose: false, highWaterMark: 1 << 20 }))
    hash.update(chunk);
  return hash.digest("hex") === sha256 ? undefined : "does not match its checksum";
}
