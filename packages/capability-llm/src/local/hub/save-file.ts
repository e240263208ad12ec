import { createHash } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { type FileHandle, mkdir, open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { diskError } from "../atomic-file.ts";
import { unavailable } from "../unavailable.ts";
import { fileBytes, type HubFile, type Remote } from "./hub.ts";

export const unfinishedSuffix = ".download";

/** Told how many of the file's bytes are on disk: first those of an earlier download, if any, then as they come. */
type OnBytes = (bytes: number) => void;

/**
 * Saves a listed file under `folder` and returns its path, which appears only once the file is whole and verified.
 * What has arrived is kept, so a download that breaks off goes on from there, now or in a later process.
 */
export async function saveFile(remote: Remote, file: HubFile, folder: string, onBytes?: OnBytes): Promise<string> {
  const path = join(folder, file.path);
  // The unfinished file's name includes a hash of the listing, so that two versions of a file are never mixed.
  // Processes that download at the same time can share it, because each writes the same bytes to the same places.
  const version = createHash("sha256").update(JSON.stringify(file)).digest("hex").slice(0, 12);
  const unfinished = `${path}.${version}${unfinishedSuffix}`;
  try {
    await mkdir(dirname(path), { recursive: true });
    const handle = await open(unfinished, constants.O_RDWR | constants.O_CREAT);
    const fault = await fill(handle, remote, file, onBytes)
      .then(() => mismatchOf(handle, file))
      .finally(() => handle.close());
    if (fault) {
      await rm(unfinished, { force: true });
      throw unavailable(`The download of ${file.path} from ${remote.repo} ${fault}. Try again.`);
    }
    await rename(unfinished, path);
  } catch (error) {
    const wasSavedByOther = (error as NodeJS.ErrnoException).code === "ENOENT" && existsSync(path);
    if (!wasSavedByOther) throw diskError(error, dirname(path));
  }
  return path;
}

/**
 * Downloads the bytes that the file still lacks. After a failure it reconnects, as long as the last connection brought
 * new bytes.
 */
async function fill(handle: FileHandle, remote: Remote, file: HubFile, onBytes?: OnBytes): Promise<void> {
  let { size: kept } = await handle.stat();
  while (kept < file.size) {
    const before = kept;
    onBytes?.(kept);
    try {
      for await (const { at, bytes } of fileBytes(remote, file, kept)) {
        for (let done = 0; done < bytes.length; )
          done += (await handle.write(bytes, done, bytes.length - done, at + done)).bytesWritten;
        kept = Math.max(kept, at + bytes.length);
        if (kept > file.size) break;
        onBytes?.(kept);
      }
      break;
    } catch (error) {
      if (kept === before || remote.signal.aborted || "syscall" in Object(error)) throw error;
    }
  }
  await handle.sync();
}

/** How the downloaded file differs from the hub's listing, or undefined if it matches. */
async function mismatchOf(handle: FileHandle, { size, sha256 = "" }: HubFile): Promise<string | undefined> {
  const found = (await handle.stat()).size;
  if (found !== size) return `gave ${found} bytes instead of ${size}`;
  // The hub masks the checksum of a gated file, so only its size can be checked.
  if (!/^[0-9a-f]{64}$/.test(sha256)) return undefined;
  const hash = createHash("sha256");
  for await (const chunk of handle.createReadStream({ start: 0, autoClose: false, highWaterMark: 1 << 20 }))
    hash.update(chunk);
  return hash.digest("hex") === sha256 ? undefined : "does not match its checksum";
}
