import { isUtf8 } from "node:buffer";
import { ToolError } from "@agent/contracts";

const textTypes = /^text\/|[/+](json|xml|yaml)$|\/(x-)?(javascript|ndjson|jsonl|yaml|toml|sh)$/;
const unknownTypes = /^(application\/octet-stream)?$/;
/** How far into a page its doctype and its charset are looked for. */
const headBytes = 4_096;
const byteOrderMarkBytes = 3;
/** Also matches what the HTML standard ignores: a <meta> with no http-equiv, or an XML declaration after a blank line. */
const looseDeclaration = /<(?:meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*["']?(?!utf-16)([\w:-]+)/i;

const mediaType = (contentType: string): string => contentType.split(";")[0]?.trim().toLowerCase() ?? "";
const notText = (): ToolError =>
  new ToolError("The reply is binary, such as an image or a PDF, and not text. Look for an HTML or text version.");

/** Throws for a content type that is never text, so that such a download is refused before its body is read. */
export function assertMayBeText(contentType: string): void {
  const type = mediaType(contentType);
  if (!textTypes.test(type) && !unknownTypes.test(type)) throw notText();
}

/**
 * Turns a reply's bytes into text, and throws a `ToolError` if they are binary. As in a browser, the encoding comes from a
 * byte-order mark, the header or the page's own declaration, in that order.
 */
export async function decodePage(bytes: Buffer, contentType: string): Promise<{ text: string; isHtml: boolean }> {
  const { decodeBuffer, getEncoding } = await import("encoding-sniffer");
  const type = mediaType(contentType);
  const head = bytes.toString("latin1", 0, headBytes);
  const isHtml = /html/.test(type) || (unknownTypes.test(type) && /<(!doctype html|html)\b/i.test(head));
  const isMarkup = isHtml || type.endsWith("xml");
  const named = getEncoding(bytes, {
    transportLayerEncodingLabel: /charset\s*=\s*["']?([\w:-]+)/i.exec(contentType)?.[1],
    // A <meta> tag that is quoted in plain text or JSON declares nothing, so there only the byte-order mark is looked at.
    maxBytes: isMarkup ? headBytes : byteOrderMarkBytes,
    // For a page with no valid declaration the library takes one default, but both UTF-8 and legacy encodings are common.
    defaultEncoding: isUtf8(bytes) ? "utf-8" : (isMarkup && looseDeclaration.exec(head)?.[1]) || "windows-1252",
  });
  // Browsers refuse to decode a few encodings, such as ISO-2022-KR and HZ. The ASCII in such a page is still worth reading.
  const text = decodeBuffer(bytes, { userEncoding: /^(replacement|x-user-defined)$/.test(named) ? "utf-8" : named });
  if (text.includes("\0") || head.startsWith("%PDF-")) throw notText();
  return { text, isHtml };
}
