import { ToolError } from "@agent/contracts";
import { decodeText } from "@agent/infra";

const lineEnding = /\r\r?\n|\r|\n/g;

const encoders: Record<string, (text: string) => Buffer> = {
  "utf-8": (text) => Buffer.from(text),
  "utf-16le": (text) => Buffer.from(text, "utf16le"),
  "utf-16be": (text) => Buffer.from(text, "utf16le").swap16(),
};

export const withNewlines = (text: string): string => text.replace(lineEnding, "\n");

/**
 * Replaces the one occurrence of `oldText`, and returns the file's new bytes. Any line ending matches any other, and
 * every byte outside the match stays as it is.
 */
export function replaceText(file: { bytes: Buffer; text: string }, oldText: string, newText: string): Buffer {
  const { raw, encode } = asSaved(file);
  const [text, wanted] = [withNewlines(raw), withNewlines(oldText.toWellFormed())];
  const at = text.indexOf(wanted);
  if (at === -1) {
    throw new ToolError("old_text is not in the file. Read the file again and copy the text exactly, with its spaces.");
  }
  if (text.includes(wanted, at + 1)) {
    throw new ToolError("old_text is in the file more than once. Add some of the text around the place that you mean.");
  }
  const start = advance(raw, 0, at);
  const end = advance(raw, start, wanted.length);
  const ending = raw.slice(start).match(lineEnding)?.[0] ?? raw.match(lineEnding)?.at(-1) ?? "\n";
  return encode(raw.slice(0, start) + newText.toWellFormed().replace(lineEnding, ending) + raw.slice(end));
}

/**
 * The file's text with its byte-order mark and line endings intact, and a function that encodes text as the file is
 * encoded. An encoding is accepted only if it gives back both the text that the model saw and the exact bytes.
 */
function asSaved({ bytes, text }: { bytes: Buffer; text: string }): { raw: string; encode(text: string): Buffer } {
  for (const [encoding, encode] of Object.entries(encoders)) {
    const raw = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
    if (decodeText(Buffer.from(raw)) === text && encode(raw).equals(bytes)) return { raw, encode };
  }
  throw new ToolError("The file's encoding cannot be kept. Replace the whole file with write_file.");
}

/** The index that lies `count` characters after `from`, where a whole line ending counts as one character. */
function advance(raw: string, from: number, count: number): number {
  let at = from;
  for (let step = 0; step < count; step++) {
    at += raw.startsWith("\r\r\n", at) ? 3 : raw.startsWith("\r\n", at) ? 2 : 1;
  }
  return at;
}
