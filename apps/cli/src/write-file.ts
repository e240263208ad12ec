import { closeSync, mkdirSync, openSync, readSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { BelayError, messageOf } from "@agent/contracts";
import { decodeText } from "@agent/interface/host";

/**
 * The kinds of file that commands write. Each is recognised by how it starts, so that even a truncated one can be
 * replaced.
 */
const outputs = {
  recording: { name: "a recording", start: /^\s*\{\s*"format":\s*"belay-recording"/ },
  report: { name: "a JSON report of belay eval", start: /^\s*\{\s*"format":\s*"belay-eval"/ },
  junit: { name: "a JUnit report of belay eval", start: /^<\?xml [^>]*>\s*<testsuites name="belay eval"/ },
  html: {
    name: "an HTML report of belay eval",
    start: /^<!doctype html>.*<meta name="generator" content="belay eval"/s,
  },
};

export type OutputKind = keyof typeof outputs;

/** Writes the file, and creates its folder. It replaces an existing file only if `assertReplaceable` allows that. */
export function writeFile(path: string, kind: OutputKind, text: string): void {
  assertReplaceable(path, kind);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } catch (cause) {
    throw unwritable(path, cause);
  }
}

/** Throws `exists` for a folder, and for a file that holds anything but an earlier output of this kind. */
export function assertReplaceable(path: string, kind: OutputKind): void {
  const { name, start } = outputs[kind];
  const found = startOf(path);
  if (found === undefined)
    throw new BelayError("exists", `${path} is a folder, so nothing was written. Name a file in it.`);
  if (found !== "" && !start.test(found))
    throw new BelayError(
      "exists",
      `${path} exists and is not ${name}, so nothing was written. Move it, or name another file.`,
    );
}

/**
 * The start of the file's text. Empty if there is nothing to overwrite, as with a missing file, a pipe or a device.
 * Undefined for a folder.
 */
function startOf(path: string): string | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return stats.isDirectory() ? undefined : "";
    const [file, bytes] = [openSync(path, "r"), Buffer.alloc(512)];
    try {
      const start = bytes.subarray(0, readSync(file, bytes));
      return decodeText(start, { isPrefix: stats.size > start.length }) ?? "(not text)";
    } finally {
      closeSync(file);
    }
  } catch (cause) {
    if (/^(ENOENT|ENOTDIR)$/.test((cause as NodeJS.ErrnoException).code ?? "")) return "";
    throw unwritable(path, cause);
  }
}

function unwritable(path: string, cause: unknown): BelayError {
  return new BelayError("write_failed", `${path} cannot be written (${messageOf(cause)}). Name another file.`, {
    cause,
  });
}
