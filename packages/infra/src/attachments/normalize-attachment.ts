import { isUtf8 } from "node:buffer";
import {
  BelayError,
  type ContentPart,
  type FilePart,
  type ImagePart,
  isBelayError,
  isTextType,
  textPart,
} from "@agent/contracts";
import { sourceOf } from "./attachment-source.ts";
import { textOfAttachment } from "./attachment-text.ts";
import { typeInName } from "./file-name.ts";
import { charsetInLabel, typeInBytes, typeInLabel, unknownType } from "./media-type.ts";

type Attachment = ImagePart | FilePart;

/**
 * Puts an image or a file in the one form that the rest of Belay relies on:
 *
 * - It has plain base64 as `data`, or a `url` that a vendor can fetch.
 * - Its `mediaType` is concrete, and agrees with its bytes if they are of a known format.
 * - It is an `image` if its type is an image's, and otherwise a `file`.
 * - A text file is in UTF-8, under a type for which `isTextType` holds.
 *
 * Normalising the result again changes nothing. Throws `invalid_input`, with the cure, for a part that cannot be used.
 */
export function normalizeAttachment(part: Attachment): Attachment {
  const name = part.type === "file" ? part.name : undefined;
  try {
    const { mediaType, ...source } = contentOf(part, name);
    if (mediaType.startsWith("image/")) return { type: "image", mediaType, ...source };
    return { type: "file", mediaType, ...source, ...(name && { name }) };
  } catch (error) {
    if (!isBelayError(error)) throw error;
    const subject = name ? `The file ${JSON.stringify(name)}` : `The ${part.type}`;
    throw new BelayError(error.code, `${subject} cannot be used: ${error.message}`);
  }
}

/** For where it is too late to refuse a part, as in a tool's result. A note tells the model why the part is missing. */
export function attachmentOrNote(part: Attachment): ContentPart {
  try {
    return normalizeAttachment(part);
  } catch (error) {
    if (!isBelayError(error)) throw error;
    return textPart(`[${error.message}]`);
  }
}

function contentOf(part: Attachment, name = ""): { mediaType: string } & ({ data: string } | { url: string }) {
  const source = sourceOf(part);
  if ("url" in source) {
    const named = typeInName(name) ?? typeInName(source.path);
    return { mediaType: typeInLabel(part.mediaType) ?? guessedType(part, named), url: source.url };
  }
  const { bytes, base64, label } = source;
  const type = typeInLabel(part.mediaType) ?? typeInLabel(label);
  const format = isTextAboutAFormat(bytes, name) ? undefined : typeInBytes(bytes);
  const charset = charsetInLabel(label) ?? charsetInLabel(part.mediaType);
  const text = format ? undefined : textOfAttachment(bytes, { type, charset, name });
  if (text === undefined)
    return { mediaType: format ?? type ?? guessedType(part), data: base64 ?? bytes.toString("base64") };
  const mediaType = [type, typeInName(name)].find((one) => one && isTextType(one)) ?? "text/plain";
  return { mediaType, data: Buffer.from(text).toString("base64") };
}

/** A text file can begin with a format's signature, such as "GIF89a". A PDF can be all text too, but it has objects. */
function isTextAboutAFormat(bytes: Buffer, name: string): boolean {
  return isTextType(typeInName(name) ?? "") && isUtf8(bytes) && !bytes.includes(0) && !bytes.includes("endobj");
}

/** A type for a part whose label gives none, since Gemini wants one. `named` is what its name or address suggests. */
function guessedType({ type, mediaType }: Attachment, named?: string): string {
  if (type !== "image" && !/^image\b/i.test(mediaType)) return named ?? unknownType;
  // An image's address may be that of a script or a page, so only an image's extension is believed.
  return named?.startsWith("image/") || named === "application/pdf" ? named : "image/jpeg";
}
