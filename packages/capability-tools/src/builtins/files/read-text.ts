import { constants, lstat, open } from "node:fs/promises";
import { ToolError } from "@agent/contracts";
import { decodeText } from "@agent/infra";
import { fileError, notAFile } from "./file-error.ts";
import type { RootedPath } from "./root.ts";

export const maxFileBytes = 10_000_000;
const pageCharacters = 16_000;

/** Reads a whole file. Throws a `ToolError` for anything but a regular file within the size limit. */
export async function readBytes(place: RootedPath): Promise<Buffer> {
  try {
    const found = await lstat(place.real);
    if (!found.isFile()) throw notAFile(place, found);
    if (found.size > maxFileBytes) {
      throw new ToolError(`"${place.shown}" has ${found.size} bytes, over the limit of 10 MB. Ask for a part of it.`);
    }
    // A link or a pipe may have replaced the file since lstat. These flags keep it from being followed or waited on.
    const file = await open(place.real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    return await file.readFile().finally(() => file.close());
  } catch (error) {
    throw fileError(place, error);
  }
}

/** Reads a text file. `text` has no byte-order mark, and `\n` for every line ending. */
export async function readText(place: RootedPath): Promise<{ bytes: Buffer; text: string }> {
  const bytes = await readBytes(place);
  const text = decodeText(bytes);
  if (text !== undefined) return { bytes, text };
  throw new ToolError(
    `"${place.shown}" is binary, or text that is not UTF-8 or UTF-16 (${bytes.length} bytes). Ask for it as UTF-8 text.`,
  );
}

/**
 * One page of whole lines, starting at line `offset`, counted from 1. A file that fits on a page is returned as it is.
 */
export function pageOf(text: string, offset: number, limit: number): string {
  if (text === "") return "[The file is empty.]";
  const lines = text.replace(/\n$/, "").split("\n");
  if (offset > lines.length) throw new ToolError(`The file has only ${lines.length} line(s). Give a smaller offset.`);
  const page: string[] = [];
  let characters = 0;
  for (const line of lines.slice(offset - 1, offset - 1 + limit)) {
    characters += line.length + 1;
    if (characters > pageCharacters && page.length > 0) break;
    page.push(line);
  }
  if (page.length === lines.length) return text;
  const last = offset + page.length - 1;
  const next = last < lines.length ? `Go on with offset ${last + 1}.` : "This is the end.";
  return `${page.join("\n")}\n[Lines ${offset} to ${last} of ${lines.length}. ${next}]`;
}
