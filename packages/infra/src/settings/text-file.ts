import { readFileSync, statSync } from "node:fs";
import { BelayError, messageOf } from "@agent/contracts";
import { decodeText } from "./decode-text.ts";

/**
 * Reads a UTF-8 or UTF-16 file, with every line ending as a newline. `what` names the file in errors, as in "config
 * file".
 */
export function readTextFile(path: string, what: string, largestBytes?: number): string {
  const text = decodeText(readBytes(path, what, largestBytes));
  if (text === undefined) throw refusal(path, what, "is not UTF-8 or UTF-16 text. Save it as UTF-8.");
  return text;
}

/** Reads a file of at most `largestBytes`. Any failure is an `invalid_config` error that says what to do. */
export function readBytes(path: string, what: string, largestBytes = 10_000_000): Buffer {
  try {
    if (statSync(path).size <= largestBytes) return readFileSync(path);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === "ENOENT") throw refusal(path, what, "does not exist. Check the path.", cause);
    if (code === "EISDIR") throw refusal(path, what, "is a folder. Name a file.", cause);
    throw refusal(path, what, `cannot be read (${messageOf(cause)}). Check its permissions.`, cause);
  }
  throw refusal(path, what, `is larger than ${largestBytes / 1e6} MB. Check that it is the right file.`);
}

function refusal(path: string, what: string, why: string, cause?: unknown): BelayError {
  return new BelayError("invalid_config", `The ${what} ${path} ${why}`, { cause });
}
