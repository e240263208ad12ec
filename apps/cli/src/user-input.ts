import { userInfo } from "node:os";
import { BelayError } from "@agent/contracts";
import { decodeText, longestInput } from "@agent/interface/host";

/** The words of a command line as one text, or standard input if they are `-`. */
export async function textFrom(words: string[]): Promise<string> {
  return words.length === 1 && words[0] === "-" ? standardInput() : words.join(" ");
}

/** Who an answer is recorded as coming from, unless a flag says. */
export function userName(): string | undefined {
  try {
    return process.env.USER || userInfo().username || undefined;
  } catch {
    // A container's user can have no name.
    return undefined;
  }
}

async function standardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > longestInput)
      throw new BelayError("invalid_input", "The input is over 20 MB. Give a tool that reads it in pieces.");
    chunks.push(chunk);
  }
  const text = decodeText(Buffer.concat(chunks));
  if (text === undefined)
    throw new BelayError("invalid_input", "The input is not UTF-8 or UTF-16 text. Convert it to UTF-8.");
  return text.trimEnd();
}
