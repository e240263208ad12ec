import type { Message, Part } from "./message.ts";

// Rough by design: these stand in only for counts that a vendor has not reported.

const perMessage = 4;
const perImage = 1_500;

/** Four ASCII characters make about one token, and so does one Chinese character. */
export function estimateText(text: string): number {
  let quarters = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    quarters += code < 0x80 ? 1 : code < 0x800 ? 2 : 4;
  }
  return Math.ceil(quarters / 4);
}

export function estimateMessages(messages: readonly Message[]): number {
  let tokens = 0;
  for (const { content } of messages) tokens += perMessage + estimateParts(content);
  return tokens;
}

function estimateParts(parts: readonly Part[]): number {
  let tokens = 0;
  for (const part of parts) {
    if (part.type === "text" || part.type === "reasoning") tokens += estimateText(part.text);
    else if (part.type === "call") tokens += estimateText(part.name) + estimateText(part.arguments);
    else if (part.type === "result") tokens += perMessage + estimateParts(part.content);
    else if (part.type === "image") tokens += perImage;
    // A page of a PDF weighs about 50 KB, and costs about as much as an image and its text.
    else tokens += Math.max(perImage, Math.ceil((part.data?.length ?? 0) / (/^text\//.test(part.mediaType) ? 5 : 32)));
  }
  return tokens;
}
