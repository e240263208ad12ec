import { randomBytes } from "node:crypto";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { isBelayError, messageOf } from "@agent/contracts";
import { unavailable } from "./unavailable.ts";

export const temporarySuffix = ".partial";

/** A name beside `path` that no other process uses. */
export function temporaryName(path: string): string {
  return `${path}.${randomBytes(6).toString("hex")}${temporarySuffix}`;
}

/**
 * Writes a file so that it appears complete or not at all, which makes concurrent writers safe. If `chunks` throws,
 * nothing is left behind.
 */
export async function writeAtomically(path: string, chunks: AsyncIterable<Uint8Array>): Promise<void> {
  const temporary = temporaryName(path);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(temporary, chunks, { flag: "wx", flush: true });
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw diskError(error, dirname(path));
  }
}

/** Turns an error of the file system into one that says what to do next. Any other error is returned unchanged. */
export function diskError(error: unknown, folder: string): unknown {
  if (isBelayError(error) || !(error instanceof Error) || !("syscall" in error)) return error;
  const { code } = error as NodeJS.ErrnoException;
  return unavailable(
    code === "ENOSPC" || code === "EDQUOT"
      ? `The disk that holds ${folder} is full. Free some space, or set BELAY_CACHE_DIR to a folder on another disk.`
      : `Cannot write to ${folder} (${messageOf(error)}). Set BELAY_CACHE_DIR to a folder that you can write to.`,
    error,
  );
}
