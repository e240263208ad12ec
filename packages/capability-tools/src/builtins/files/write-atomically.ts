import { hash } from "node:crypto";
import type { Stats } from "node:fs";
import { access, constants, lstat, mkdir, open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type ToolContext, ToolError } from "@agent/contracts";
import { fileError, notAFile } from "./file-error.ts";
import { maxFileBytes } from "./read-text.ts";
import type { RootedPath } from "./root.ts";

/**
 * The temporary file that a call writes and then renames. It is named after the call, so one that a crash left behind
 * proves that the call never reached the rename.
 */
export function tempFileOf(place: RootedPath, idempotencyKey: string): string {
  return join(dirname(place.real), `.belay-${hash("sha256", idempotencyKey).slice(0, 24)}.tmp`);
}

/**
 * Writes a file so that a reader sees either the old content or the new. If it throws, the error is a `ToolError` and
 * the file is unchanged.
 */
export async function writeAtomically(place: RootedPath, bytes: Buffer, context: ToolContext): Promise<void> {
  if (bytes.length > maxFileBytes) throw new ToolError("The file would be over the limit of 10 MB. Split it.");
  try {
    const old = await replaceable(place);
    await mkdir(dirname(place.real), { recursive: true });
    const tempFile = tempFileOf(place, context.idempotencyKey);
    try {
      await rm(tempFile, { force: true });
      await writeTempFile(tempFile, bytes, old);
      context.signal.throwIfAborted();
      await rename(tempFile, place.real);
    } catch (error) {
      await rm(tempFile, { force: true });
      throw error;
    }
  } catch (error) {
    throw fileError(place, error);
  }
  // A failure to sync is ignored: the write has already happened, and not every system can sync a folder.
  await syncFolder(dirname(place.real)).catch(() => {});
}

/** The metadata of the file that will be replaced, or undefined if there is none. Throws if it may not be replaced. */
async function replaceable(place: RootedPath): Promise<Stats | undefined> {
  const old = await lstat(place.real).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
  });
  if (!old) return undefined;
  if (!old.isFile()) throw notAFile(place, old);
  // A rename would replace even a read-only file, so the permission is checked here.
  await access(place.real, constants.W_OK);
  return old;
}

async function writeTempFile(path: string, bytes: Buffer, old: Stats | undefined): Promise<void> {
  const file = await open(path, "wx", old ? 0o600 : 0o666);
  try {
    await file.writeFile(bytes);
    if (old) {
      // Only a privileged process can change a file's owner, so a failure is ignored.
      await file.chown(old.uid, old.gid).catch(() => {});
      await file.chmod(old.mode & 0o777);
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

async function syncFolder(path: string): Promise<void> {
  const folder = await open(path, "r");
  await folder.sync().finally(() => folder.close());
}
