import { type ContentPart, type FilePart, type ImagePart, isTextType, textPart } from "@agent/contracts";
import { attachmentOrNote, typeInBytes } from "@agent/infra";

/** The formats that every model vendor accepts, and the most base64 that all of them take for one. */
export const acceptedTypes = ["image/png", "image/jpeg", "image/webp", "application/pdf"];
const maxBase64Chars = 5 * 1024 * 1024;

/**
 * An image or a file in a tool's result, as the model gets it. A text file becomes text, under the heading `label`.
 * The tool has already run, so a part that cannot be read, or that a vendor might refuse, becomes a note.
 */
export function resultAttachment(given: ImagePart | FilePart, label: string): ContentPart {
  const part = attachmentOrNote(given);
  if (part.type === "text" || part.data === undefined) return part;
  const bytes = Buffer.from(part.data, "base64");
  if (isTextType(part.mediaType)) return textPart(`[${label}]\n${bytes.toString()}`);
  if (acceptedTypes.includes(typeInBytes(bytes) ?? "") && part.data.length <= maxBase64Chars) return part;
  return textPart(`[${label} (${part.mediaType}, ${bytes.length} bytes) cannot be shown]`);
}
