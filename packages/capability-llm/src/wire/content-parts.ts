import {
  type AssistantPart,
  type ContentPart,
  type FilePart,
  type ImagePart,
  textOf,
  textPart,
} from "@agent/contracts";

export function isSpoken(part: AssistantPart): boolean {
  return part.type === "call" || (part.type === "text" && /\S/.test(part.text));
}

/** Without blank text, which vendors refuse, and with text files as text, which all of them take. Never empty. */
export function userParts(parts: readonly ContentPart[]): ContentPart[] {
  const said = saidParts(parts);
  return said.length > 0 ? said : [textPart("(empty)")];
}

export function saidParts(parts: readonly ContentPart[]): ContentPart[] {
  return parts.flatMap((part): ContentPart[] => {
    if (part.type === "text") return /\S/.test(part.text) ? [part] : [];
    if (part.type === "file" && part.mediaType.startsWith("image/")) return [{ ...part, type: "image" }];
    if (part.data === undefined || !/^text\/|^application\/(json|xml|yaml)/.test(part.mediaType)) return [part];
    const name = part.type === "file" && part.name ? ` ${JSON.stringify(part.name)}` : "";
    return [textPart(`The file${name} holds:\n${Buffer.from(part.data, "base64").toString()}`)];
  });
}

export function mediaIn(parts: readonly ContentPart[]): (ImagePart | FilePart)[] {
  return saidParts(parts.filter(({ type }) => type !== "text")).filter((part) => part.type !== "text");
}

/** A result's text, with that of its text files. */
export function resultText(parts: readonly ContentPart[]): string {
  return textOf(parts.every(({ type }) => type === "text") ? parts : saidParts(parts));
}

export function urlOf(part: ImagePart | FilePart): string {
  return part.url ?? `data:${part.mediaType};base64,${part.data}`;
}

/** OpenAI tells a file's type by its name. */
export function fileName(part: FilePart): string {
  return part.name ?? `file.${part.mediaType.split("/").at(-1)}`;
}
