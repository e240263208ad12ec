import { readFileSync, statSync } from "node:fs";
import { BelayError, messageOf } from "@agent/contracts";

/** Reads a file as people save it. `what` names it in errors, as in "config file". */
export function readTextFile(path: string, what: string, largestBytes?: number): string {
  const text = decodeText(readBytes(path, what, largestBytes));
  if (text === undefined) throw refusal(path, what, "is not UTF-8 or UTF-16 text. Save it as UTF-8.");
  return text;
}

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

/**
 * UTF-8 or UTF-16, with or without a byte-order mark, and with every line ending as `\n`.
 * Undefined for anything else: legacy encodings cannot be told apart without guessing.
 */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
    if (text.includes("\0")) return undefined;
    // Joined or twice-saved files have marks at the start of later lines, and DOS tools end a file with Ctrl-Z.
    const lines = text.replace(/\r\r?\n|\r/g, "\n").replace(/^\uFEFF+/gm, "");
    return lines.endsWith("\u001a") ? lines.slice(0, -1) : lines;
  } catch {
    return undefined;
  }
}

function encodingOf(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  // Zero bytes are the high halves of UTF-16's ASCII characters, unless they are too few: then they are damage.
  let odd = 0;
  let even = 0;
  for (let at = bytes.indexOf(0); at !== -1; at = bytes.indexOf(0, at + 1)) {
    if (at % 2 === 1) odd++;
    else even++;
  }
  if (Math.max(odd, even) < Math.max(2, bytes.length / 8)) return "utf-8";
  return odd > even ? "utf-16le" : "utf-16be";
}
