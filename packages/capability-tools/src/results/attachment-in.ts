import { bytesOf, type FilePart, type ImagePart, isRecord, isTextType, outputText } from "@agent/contracts";
import { attachmentOrNote, typeInBytes } from "@agent/infra";
import { acceptedTypes } from "./result-attachment.ts";

export type Attachment = ImagePart | FilePart;
type Found = { part: Attachment; rest?: object };

/** The `type` of a part in Belay's spelling, MCP's and the AI SDK's. */
const partTypes = new Set<unknown>(["image", "file", "media", "image-data", "file-data"]);

/**
 * The image or file that a value is, and its other fields if it has any. A tool's own record can have the same fields,
 * and must keep its content. So a value counts only if its content is unmistakably that of an attachment.
 */
export function attachmentIn(value: unknown): Found | undefined {
  try {
    return isRecord(value) && partTypes.has(value.type) ? partIn(value) : undefined;
  } catch {
    // A getter threw. The other fields can still be shown as JSON.
    return undefined;
  }
}

function partIn(value: Record<string, unknown>): Found | undefined {
  const contentKey = value.data === undefined ? "image" : "data";
  const {
    type,
    mimeType,
    mediaType = mimeType,
    filename,
    name = filename,
    url,
    [contentKey]: content,
    ...others
  } = value;
  const source = sourceOf(content ?? url, content === undefined || content === null);
  // Only the AI SDK's `image` may come without a media type.
  const label = mediaType ?? (contentKey === "image" && content ? "image/*" : undefined);
  if (typeof label !== "string" || !source) return undefined;
  const kind = String(type).startsWith("image") ? "image" : "file";
  const part = { type: kind, mediaType: label, ...source, ...(typeof name === "string" && { name }) } as Attachment;
  if (!bytesOf(content) && !isUnmistakable(part)) return undefined;
  return { part, rest: Object.keys(others).length > 0 ? { name, mediaType, url, ...others } : undefined };
}

function sourceOf(content: unknown, isAddress: boolean): { data: string } | { url: string } | undefined {
  const bytes = bytesOf(content);
  if (bytes) return { data: Buffer.from(bytes).toString("base64") };
  if (content instanceof URL) return { url: content.href };
  if (typeof content !== "string") return undefined;
  return isAddress || /^https?:/i.test(content) ? { url: content } : { data: content };
}

function isUnmistakable(given: Attachment): boolean {
  const part = attachmentOrNote(given);
  if (part.type === "text") return false;
  if (part.data === undefined) return given.mediaType !== "image/*" && acceptedTypes.includes(part.mediaType);
  if (given.data === undefined || /^data:\S*,/i.test(given.data)) return true;
  const bytes = Buffer.from(given.data, "base64");
  if (typeInBytes(bytes)) return true;
  // Most words are valid base64 too. Few of them are exactly what an encoder writes for some text.
  const isEncodedText =
    bytes.toString("base64") === given.data.replace(/\r?\n/g, "") && outputText(bytes) === bytes.toString();
  return given.type === "file" && isTextType(part.mediaType) && isEncodedText;
}
