import { isDeepStrictEqual } from "node:util";
import { type ContentPart, isRecord, parseJson, textPart } from "@agent/contracts";

// The media types that every model vendor accepts, recognised by their first bytes. Others are replaced by a note,
// because a part that a vendor refuses would fail every later request of the session.
const signatures: [mediaType: string, start: RegExp][] = [
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/webp", /^RIFF.{4}WEBP/s],
  ["application/pdf", /^%PDF-/],
];
const maxBase64Chars = 5 * 1024 * 1024;
const textual = /^text\/|^application\/(.+\+)?(json|xml|yaml)\b/i;

/** An MCP call's result as the model reads it. It is never empty. It never throws, because the tool has already run. */
export function partsOf({ content, structuredContent }: Record<string, unknown>): ContentPart[] {
  const parts = (Array.isArray(content) ? content : []).filter(isRecord).map(partOf);
  if (structuredContent !== undefined && structuredContent !== null && !isRepeated(structuredContent, content)) {
    parts.push(textPart(JSON.stringify(structuredContent)));
  }
  const joined: ContentPart[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (part.type === "text" && last?.type === "text") last.text += `\n${part.text}`;
    else joined.push(part);
  }
  return joined.length > 0 ? joined : [textPart("(no output)")];
}

function partOf(block: Record<string, unknown>): ContentPart {
  switch (block.type) {
    case "text":
      return textPart(field(block.text));
    case "image":
    case "audio":
      return bytesPart(field(block.data), field(block.mimeType), block.type);
    case "resource": {
      const { uri, text, blob, mimeType } = isRecord(block.resource) ? block.resource : ({} as Record<string, unknown>);
      const label = `resource ${field(uri)}`;
      if (typeof text === "string") return textPart(`[${label}]\n${text}`);
      return bytesPart(field(blob), field(mimeType), label);
    }
    case "resource_link": {
      const about = [block.name, block.mimeType, block.description].map(field).filter(Boolean).join(", ");
      return textPart(`[link to ${field(block.uri)}${about && `: ${about}`}]`);
    }
    default:
      return textPart(`[content of the type "${field(block.type)}" cannot be shown]`);
  }
}

function bytesPart(base64: string, declared: string, label: string): ContentPart {
  const bytes = Buffer.from(base64, "base64");
  if (textual.test(declared)) return textPart(`[${label}]\n${bytes.toString()}`);
  const start = bytes.toString("latin1", 0, 12);
  const [mediaType] = signatures.find(([, signature]) => signature.test(start)) ?? [];
  if (!mediaType || base64.length > maxBase64Chars) {
    return textPart(`[${label} (${declared || "unknown type"}, ${bytes.length} bytes) cannot be shown]`);
  }
  return { type: mediaType.startsWith("image/") ? "image" : "file", mediaType, data: bytes.toString("base64") };
}

/** Whether `structuredContent` only repeats `content`, perhaps wrapped as `{ result: ... }`, as servers commonly do. */
function isRepeated(structured: unknown, content: unknown): boolean {
  if (!Array.isArray(content)) return false;
  const values = isRecord(structured) ? Object.values(structured) : [];
  const forms = values.length === 1 ? [structured, values[0]] : [structured];
  const texts = content.filter(isRecord).flatMap(({ text }) => (typeof text === "string" ? [text] : []));
  const parsed = texts.map((text) => parseJson(text) ?? text);
  const shown = [content, texts, parsed, ...texts, ...parsed];
  return forms.some((form) => shown.some((other) => isDeepStrictEqual(form, other)));
}

function field(value: unknown): string {
  return typeof value === "string" ? value : "";
}
