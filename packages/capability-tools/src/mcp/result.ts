import { isDeepStrictEqual } from "node:util";
import { type ContentPart, isRecord, parseJson, textPart } from "@agent/contracts";
import { resultAttachment } from "../results/result-attachment.ts";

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
      return resultAttachment({ type: "file", mediaType: field(block.mimeType), data: field(block.data) }, block.type);
    case "resource": {
      const { uri, text, blob, mimeType } = isRecord(block.resource) ? block.resource : ({} as Record<string, unknown>);
      const label = `resource ${field(uri)}`;
      if (typeof text === "string") return textPart(`[${label}]\n${text}`);
      const name = field(uri).split("/").at(-1);
      return resultAttachment({ type: "file", mediaType: field(mimeType), data: field(blob), name }, label);
    }
    case "resource_link": {
      const about = [block.name, block.mimeType, block.description].map(field).filter(Boolean).join(", ");
      return textPart(`[link to ${field(block.uri)}${about && `: ${about}`}]`);
    }
    default:
      return textPart(`[content of the type "${field(block.type)}" cannot be shown]`);
  }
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
