import { messageOf, outputText } from "@agent/contracts";

type Call = { toolCallId: string; input: unknown; output: unknown };
type Convert = (argument: unknown, ...more: never[]) => unknown;
type Part = { type: string; text?: string; url?: string; data?: unknown; mediaType?: string; filename?: string };

/**
 * What a tool's `toModelOutput` makes of its output, as a result of Belay's. The tool has already run, so this never
 * rejects. Nor does it fall back on the whole output, which the function may be there to hide.
 */
export async function modelOutput(convert: Convert, call: Call): Promise<unknown> {
  try {
    const { type, value, reason } = Object(await inEitherVersion(convert, call));
    if (type === "text" || type === "json") return value;
    // A `ToolError` would promise that nothing has changed.
    if (type === "error-text" || type === "error-json") return `Error: ${outputText(value)}`;
    if (type === "execution-denied") return `Denied. ${reason ?? ""}`.trim();
    if (type !== "content") throw new Error(`it gave the unknown type ${type}`);
    const parts: Part[] = value.map(partOf);
    return parts.every((part) => part.type === "text") ? parts.map(({ text }) => text).join("\n") : parts;
  } catch (error) {
    return `The call was made, but its result cannot be shown. The tool's toModelOutput failed: ${messageOf(error)}`;
  }
}

/**
 * Version 5 of the SDK passes the output, and later ones the whole call. A tool does not say which it was written for. So
 * the function is given the call, and if it reads none of its fields, it is given the output instead.
 */
async function inEitherVersion(convert: Convert, call: Call): Promise<unknown> {
  let wasRead = false;
  const watched = {};
  for (const [name, value] of Object.entries(call)) {
    const get = (): unknown => {
      wasRead = true;
      return value;
    };
    Object.defineProperty(watched, name, { get });
  }
  try {
    const converted = await convert(watched);
    if (wasRead) return converted;
  } catch (error) {
    if (wasRead) throw error;
  }
  return convert(call.output);
}

function partOf(part: Part): Part {
  if (part.type === "text") return { type: "text", text: part.text };
  // Version 7 puts a file's content in a tagged `data`.
  const { data, url, text }: Partial<Part> = Object(part.data).type ? Object(part.data) : part;
  if (text !== undefined) return { type: "text", text };
  const { mediaType, filename } = part;
  if (mediaType && (data ?? url)) {
    const type = mediaType.startsWith("image") ? "image" : "file";
    return { type, mediaType, filename, ...(data ? { data } : { url: String(url) }) };
  }
  return {
    type: "text",
    text: url ? `[A file at ${url}]` : `[A part of the type ${part.type}, which cannot be shown]`,
  };
}
