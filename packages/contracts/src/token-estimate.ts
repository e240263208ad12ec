import { encodedLength, isTextType, type Message, type Part } from "./message.ts";

// These token counts are rough estimates. They are used only where a vendor has not reported the real count.

const perMessage = 4;
const perImage = 1_500;

/**
 * Estimates a text's tokens in one pass, without a tokenizer. A word of up to eight letters counts as one token, and so
 * does a Chinese character. A single space is free, a digit is nearly a whole token, and a punctuation mark is half.
 */
export function estimateText(text: string): number {
  let eighths = 0;
  let letters = 0;
  for (let at = 0, previous = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const isLetter = (code | 32) >= 97 && (code | 32) <= 122;
    // A capital after a small letter begins a word.
    letters = !isLetter ? 0 : code < 97 && previous >= 97 ? 1 : letters + 1;
    if (isLetter) eighths += letters === 1 ? 8 : letters > 8 ? 2 : 0;
    else if (code >= 0x80) eighths += code < 0x800 ? 3 : 8;
    else if (code === 32) eighths += previous === 32 ? 1 : 0;
    else eighths += code >= 48 && code <= 57 ? 7 : 4;
    previous = code;
  }
  return Math.ceil(eighths / 8);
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
    else tokens += Math.max(perImage, Math.ceil((encodedLength(part) ?? 0) / (isTextType(part.mediaType) ? 5 : 32)));
  }
  return tokens;
}
