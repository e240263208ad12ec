import { ToolError } from "@agent/contracts";

const textTypes = /^text\/|[/+](json|xml|yaml)$|\/(x-)?(javascript|ndjson|jsonl|yaml|toml|sh)$/;
const unknownTypes = /^(application\/octet-stream)?$/;

const mediaType = (contentType: string): string => contentType.split(";")[0]?.trim().toLowerCase() ?? "";
const notText = (): ToolError =>
  new ToolError("The reply is binary, such as an image or a PDF, and not text. Look for an HTML or text version.");

/** Lets a download be refused before it is read. */
export function assertMayBeText(contentType: string): void {
  const type = mediaType(contentType);
  if (!textTypes.test(type) && !unknownTypes.test(type)) throw notText();
}

/** The charset comes from a byte-order mark, the header or the page, in that order, as in a browser. */
export function decodePage(bytes: Buffer, contentType: string): { text: string; isHtml: boolean } {
  const type = mediaType(contentType);
  const head = bytes.toString("latin1", 0, 4_096);
  const isHtml = /html/.test(type) || (unknownTypes.test(type) && /<(!doctype html|html)\b/i.test(head));
  const inPage =
    isHtml || type.endsWith("xml")
      ? /<(?:meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*["']?([\w:-]+)/i.exec(head)?.[1]
      : undefined;
  const labels = [
    markOf(head),
    /charset\s*=\s*["']?([\w:-]+)/i.exec(contentType)?.[1],
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    inPage?.replace(/^utf-16.*/i, "utf-8"),
  ];
  const declared = labels.reduce((text, label) => text ?? (label && decode(bytes, label)), undefined);
  const text = declared ?? decode(bytes, "utf-8", true) ?? decode(bytes, "windows-1252") ?? "";
  if (text.includes("\0") || head.startsWith("%PDF-")) throw notText();
  return { text, isHtml };
}

function markOf(head: string): string | undefined {
  if (head.startsWith("\xef\xbb\xbf")) return "utf-8";
  if (head.startsWith("\xff\xfe")) return "utf-16le";
  return head.startsWith("\xfe\xff") ? "utf-16be" : undefined;
}

function decode(bytes: Buffer, label: string, fatal = false): string | undefined {
  try {
    const decoder = new TextDecoder(label, { fatal });
    // Unless it streams, some versions of Node read windows-1252 as Latin-1, and lose "€" and curly quotes.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}
