import { hash } from "node:crypto";
import type { Stats } from "node:fs";
import { access, constants, lstat, mkdir, open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type ToolContext, ToolError } from "@agent/contracts";
import { fileError, notAFile } from "./file-error.ts";
import { largestFileBytes } from "./read-text.ts";
import type { Place } from "./root.ts";

/** Named after the call, so that one left by a crash proves that the call did not get as far as the rename. */
export function draftOf(place: Place, idempotencyKey: string): string {
  return join(dirname(place.real), `.belay-${hash("sha256", idempotencyKey).slice(0, 24)}.tmp`);
}

/** A reader sees the old file or the new one. If this throws, it is a `ToolError` and the file is as it was. */
export async function writeAtomically(place: Place, bytes: Buffer, context: ToolContext): Promise<void> {
  if (bytes.length > largestFileBytes) throw new ToolError("The file would be over the limit of 10 MB. Split it.");
  try {
    const old = await replaceable(place);
    await mkdir(dirname(place.real), { recursive: true });
    const draft = draftOf(place, context.idempotencyKey);
    try {
      await rm(draft, { force: true });
      await writeDraft(draft, bytes, old);
      context.signal.throwIfAborted();
      await rename(draft, place.real);
    } catch (error) {
      await rm(draft, { force: true });
      throw error;
    }
  } catch (error) {
    throw fileError(place, error);
  }
  // The write has happened, and not every system can sync a folder.
  await syncFolder(dirname(place.real)).catch(() => {});
}

async function replaceable(place: Place): Promise<Stats | undefined> {
  const old = await lstat(place.real).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
    return undefined;
  });
  if (!old) return undefined;
  if (!old.isFile()) throw notAFile(place, old);
  // A rename would replace a read-only file too.
  await access(place.real, constants.W_OK);
  return old;
}

async function writeDraft(path: string, bytes: Buffer, old: Stats | undefined): Promise<void> {
  const file = await open(path, "wx", old ? 0o600 : 0o666);
  try {
    await file.writeFile(bytes);
    if (old) {
      // Only a privileged process can give a file away.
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
