// The one place where the bytes of a user's file become text.
//
// No detection library is used, because each would refuse or misread files that are valid here. Those that follow the
// WHATWG standard cannot read UTF-16 with no byte-order mark. The statistical ones, such as jschardet, miss such
// files when they are short or mostly digits, and take damaged UTF-8 for UTF-16.

/**
 * Reads UTF-8 or UTF-16, with or without a byte-order mark, and gives every line ending as `\n`.
 * Gives undefined for binary data and for any other encoding. With `isPrefix`, the bytes may end inside a character.
 */
export function decodeText(bytes: Uint8Array, { isPrefix = false } = {}): string | undefined {
  try {
    const encoding = markedEncodingOf(bytes) ?? unmarkedEncodingOf(bytes);
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: isPrefix });
    if (text.includes("\0")) return undefined;
    // Joined or twice-saved files have marks at the start of later lines, and DOS tools end a file with Ctrl-Z.
    const lines = text.replace(/\r\r?\n|\r/g, "\n").replace(/^\uFEFF+/gm, "");
    return lines.endsWith("\u001a") ? lines.slice(0, -1) : lines;
  } catch {
    return undefined;
  }
}

/**
 * Reads text in an encoding that the user has named, or else in Windows-1252, which Excel writes in Western countries.
 * Gives undefined if the name is not known, or if there is no name and the bytes do not look like Western text.
 */
export async function decodeLegacyText(bytes: Buffer, encoding?: string): Promise<string | undefined> {
  // Western text seldom has three accented letters in a row, and other scripts seldom have fewer.
  if (encoding === undefined && (bytes.includes(0) || /[\x80-\xff]{3}/.test(bytes.toString("latin1"))))
    return undefined;
  const { default: iconv } = await import("iconv-lite");
  const name = encoding ?? "windows-1252";
  return iconv.encodingExists(name) ? iconv.decode(bytes, name).replace(/\r\n?/g, "\n") : undefined;
}

/**
 * Reads text in the encoding of its byte-order mark, or else in `charset`, and leaves its line endings as they are.
 * Gives undefined if the bytes are not valid in that encoding, or if its name is not known.
 */
export function decodeDeclaredText(bytes: Uint8Array, charset = "utf-8"): string | undefined {
  try {
    // `TextDecoder` takes ASCII for Windows-1252, which would garble the UTF-8 that is often sent under that name.
    const encoding = markedEncodingOf(bytes) ?? charset.replace(/^(us-)?ascii$/i, "utf-8");
    const decoder = new TextDecoder(encoding, { fatal: true });
    // Unless it is streaming, Node 20 reads Windows-1252 as Latin-1, and so loses the euro sign and curly quotes.
    const text = decoder.decode(bytes, { stream: true }) + decoder.decode();
    // A legacy decoder gives a control character, and no error, for some bytes that it has no letter for.
    return !decoder.encoding.startsWith("utf-") && /[\x80-\x9f]/.test(text) ? undefined : text;
  } catch {
    return undefined;
  }
}

function markedEncodingOf(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? "utf-8" : undefined;
}

function unmarkedEncodingOf(bytes: Uint8Array): string {
  // In UTF-16, one byte of each ASCII character is zero. A few stray zero bytes only mean that the file is damaged.
  let odd = 0;
  let even = 0;
  for (let at = bytes.indexOf(0); at !== -1; at = bytes.indexOf(0, at + 1)) {
    if (at % 2 === 1) odd++;
    else even++;
  }
  if (Math.max(odd, even) < Math.max(2, bytes.length / 8)) return "utf-8";
  return odd > even ? "utf-16le" : "utf-16be";
}
