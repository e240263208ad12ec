import {
  type AssistantPart,
  type ContentPart,
  type FilePart,
  type ImagePart,
  isTextType,
  textOf,
  textPart,
} from "@agent/contracts";
import { attachmentOrNote } from "@agent/infra";
import { cached } from "../cached.ts";

/** Whether a part is a call or text that is not blank. Vendors refuse an assistant's message that has neither. */
export function isTextOrCall(part: AssistantPart): boolean {
  return part.type === "call" || (part.type === "text" && /\S/.test(part.text));
}

/** Like `sendableParts`, but never empty, because vendors refuse a user's message with no content. */
export function userParts(parts: readonly ContentPart[]): ContentPart[] {
  const said = sendableParts(parts);
  return said.length > 0 ? said : [textPart("(empty)")];
}

/**
 * The parts without blank text, which vendors refuse, and with text files turned into text, which every vendor accepts.
 */
export function sendableParts(parts: readonly ContentPart[]): ContentPart[] {
  return parts.flatMap((part): ContentPart[] => {
    if (part.type === "text") return /\S/.test(part.text) ? [part] : [];
    return [sendableAttachment(part)];
  });
}

const alreadySendable = new WeakSet<ImagePart | FilePart>();

/** A part that is in its normal form, with other `data` that is written into the request as it is. */
export function withSendableData({ url: _, ...normal }: ImagePart | FilePart, data: string): ImagePart | FilePart {
  const part = { ...normal, data };
  alreadySendable.add(part);
  return part;
}

/** An image or a binary file in its normal form, or a text file as text. */
export const sendableAttachment = cached((given: ImagePart | FilePart): ContentPart => {
  if (alreadySendable.has(given)) return given;
  // A part from an old journal or from middleware has not been normalised. If it cannot be, it is sent as it is.
  const normal = attachmentOrNote(given);
  const part = normal.type === "text" ? given : normal;
  if (part.data === undefined || !isTextType(part.mediaType)) return part;
  const text = Buffer.from(part.data, "base64").toString();
  if (text.includes("\0")) return normal;
  const name = part.type === "file" && part.name ? ` ${JSON.stringify(part.name)}` : "";
  const warning = part === normal ? "" : ", in which \ufffd stands for bytes that are not UTF-8,";
  return textPart(`The file${name}${warning} holds:\n${text}`);
});

export function mediaIn(parts: readonly ContentPart[]): (ImagePart | FilePart)[] {
  return sendableParts(parts.filter(({ type }) => type !== "text")).filter((part) => part.type !== "text");
}

/** The text of a tool's result, including the content of its text files. */
export function resultText(parts: readonly ContentPart[]): string {
  return textOf(parts.every(({ type }) => type === "text") ? parts : sendableParts(parts));
}

export function urlOf(part: ImagePart | FilePart): string {
  return part.url ?? `data:${part.mediaType};base64,${part.data}`;
}

/** A name for a file, made from its media type if it has none. OpenAI tells a file's type by its name. */
export function fileName(part: FilePart): string {
  return part.name ?? `file.${part.mediaType.split("/").at(-1)}`;
}
