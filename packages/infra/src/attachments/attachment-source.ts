import { BelayError } from "@agent/contracts";
import { unknownType } from "./media-type.ts";

/** `base64` is set if the bytes were given just as an encoder writes them. */
type Bytes = { bytes: Buffer; base64?: string };

/** An attachment's bytes, with the media type of their `data:` URL if they had one, or an address for the vendor. */
export type Source = (Bytes & { label?: string }) | { url: string; path: string };

/** The web, the cloud storage of Google, Amazon and Alibaba, and the files that were uploaded to Moonshot. */
const fetchableSchemes = ["https:", "http:", "gs:", "s3:", "oss:", "ms:"];

/** Reads a part's `data` or `url`. Either may be a `data:` URL. Throws `invalid_input` if no vendor could use it. */
export function sourceOf({ data, url }: { data?: string; url?: string }): Source {
  if (data !== undefined && !/^\s*data:/i.test(data)) return fromPlainBase64(data) ?? { bytes: fromBase64(data) };
  const written = data ?? url ?? "";
  const [start, label] = /^data:(\w[\w/+.-]{0,200};base64),/.exec(written.slice(0, 256)) ?? [];
  const plain = start && fromPlainBase64(written.slice(start.length));
  if (plain) return { ...plain, label };
  const address = URL.parse(written);
  if (!address) throw invalid("its url is not a URL. Give an https: or data: URL, or give base64 as data.");
  if (address.protocol === "data:") return fromDataUrl(address);
  if (fetchableSchemes.includes(address.protocol)) return { url: written.trim(), path: address.pathname };
  throw invalid(`no vendor can fetch a ${address.protocol} URL. Send the file's bytes, as base64 or a data: URL.`);
}

/** Follows the Fetch Standard. Node's own reader of these URLs is `fetch`, which cannot be called synchronously. */
function fromDataUrl(address: URL): Source {
  address.hash = "";
  const { href } = address;
  const comma = href.indexOf(",");
  if (comma === -1) throw invalid("its data: URL has no comma. Write it as data:image/png;base64,<the bytes>.");
  const label = href.slice("data:".length, comma).trim();
  const body = percentDecodedBytes(href.slice(comma + 1));
  const bytes = /; *base64$/i.test(label) ? fromBase64(body.toString("latin1")) : body;
  // The standard takes a URL with no type for text/plain, but programs write `data:;base64,` for any kind of file.
  return { bytes, label: label.startsWith(";") ? unknownType + label : label || "text/plain" };
}

/** Reads the usual form of base64, several times as fast as the lenient readers do. Undefined for any other. */
function fromPlainBase64(text: string): Bytes | undefined {
  const bytes = Buffer.from(text, "base64");
  return bytes.toString("base64") === text ? { bytes, base64: text } : undefined;
}

/**
 * The bytes that part of a parsed URL stands for, which is all ASCII. `replace` would list every escape before it
 * decoded any, and a long text of them would fill the heap.
 */
function percentDecodedBytes(text: string): Buffer {
  const bytes = Buffer.from(text, "latin1");
  let length = text.indexOf("%");
  if (length === -1) return bytes;
  for (let at = length; at < text.length; at++) {
    const code = text[at] === "%" ? hexDigit(text, at + 1) * 16 + hexDigit(text, at + 2) : Number.NaN;
    bytes[length++] = Number.isNaN(code) ? text.charCodeAt(at) : code;
    if (!Number.isNaN(code)) at += 2;
  }
  return bytes.subarray(0, length);
}

function hexDigit(text: string, at: number): number {
  return Number.parseInt(text.charAt(at), 16);
}

/** Takes base64 that is wrapped, unpadded or URL-safe. `Buffer` alone would skip other characters in silence. */
function fromBase64(text: string): Buffer {
  const digits = text.replace(/\s+/g, "").replace(/==?$/, "");
  if (/[^\w+/-]/.test(digits) || digits.length % 4 === 1)
    throw invalid('its data is not base64. Encode the bytes, as buffer.toString("base64") does, or give a url.');
  return Buffer.from(digits, "base64");
}

function invalid(problem: string): BelayError {
  return new BelayError("invalid_input", problem);
}
