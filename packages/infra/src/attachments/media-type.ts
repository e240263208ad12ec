import { MIMEType } from "node:util";

export const unknownType = "application/octet-stream";

/** The first bytes of PDF and of the image formats that some vendor takes, read as Latin-1. */
const signatures: [mediaType: string, start: RegExp][] = [
  ["application/pdf", /^(\xef\xbb\xbf)?\s*%PDF-/],
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF.{4}WEBP/s],
  ["image/avif", /^.{4}ftyp(avi[fs]|mif1.{4,16}avif)/s],
  ["image/heic", /^.{4}ftyphe(i[cxms]|v[cx])/s],
  ["image/heif", /^.{4}ftypm[is]f1/s],
  ["image/bmp", /^BM.{4}\0{4}/s],
  ["image/tiff", /^(II\*\0|MM\0\*)/],
];
const longestSignature = 32;
/** The time that `MIMEType` takes can grow with the square of a label's length. */
const longestLabel = 1_000;

/** Labels that programs give in place of the registered ones. */
const misspellings: Record<string, string> = {
  "image/jpg": "image/jpeg",
  "image/pjpeg": "image/jpeg",
  "image/x-png": "image/png",
  "application/x-pdf": "application/pdf",
  "binary/octet-stream": unknownType,
};

/** The format that the first bytes show, if it is an image or a PDF. */
export function typeInBytes(bytes: Buffer): string | undefined {
  const start = bytes.toString("latin1", 0, longestSignature);
  return signatures.find(([, signature]) => signature.test(start))?.[0];
}

/** A label's type, in lower case and as vendors spell it. Undefined if it names no one format, as `image/*` does. */
export function typeInLabel(label: string | undefined): string | undefined {
  const parsed = parse(label);
  if (!parsed || parsed.essence.includes("*")) return undefined;
  // Raw audio has no header, so it cannot be read without the sample rate in its parameters.
  if (/^audio\/(l\d+|pcm)$/.test(parsed.essence)) return String(parsed);
  const type = misspellings[parsed.essence] ?? parsed.essence;
  return type === unknownType ? undefined : type;
}

export function charsetInLabel(label: string | undefined): string | undefined {
  return parse(label)?.params.get("charset") ?? undefined;
}

function parse(label = ""): MIMEType | undefined {
  try {
    return new MIMEType(label.slice(0, longestLabel));
  } catch {
    return undefined;
  }
}
