// The one place where the bytes of a user's file become text. jschardet names the encoding, and a decoder decodes it.

const unicode = ["utf-8", "utf-16", "utf-16-le", "utf-16-be"];
const legacy = ["windows-1252", "gb18030", "cp932"];

/**
 * The likeliest of the `allowed` encodings, or the first if none fits. Gives undefined if the bytes look binary, as some
 * text does: UTF-8 that holds colour codes or starts with "BM", and UTF-16 with no mark that is mostly digits or Thai.
 */
export async function detectEncoding(bytes: Uint8Array, allowed: string[]): Promise<string | undefined> {
  const { chardet } = await import("jschardet");
  const options = { includeEncodings: allowed, noMatchEncoding: allowed[0], maxBytes: Math.max(bytes.length, 1) };
  return chardet.detect(bytes, options).encoding?.toLowerCase();
}

/**
 * Reads UTF-8 or UTF-16, with or without a byte-order mark, and gives every line ending as `\n`.
 * Gives undefined for binary data and for any other encoding. With `isPrefix`, the bytes may end inside a character.
 */
export async function decodeText(bytes: Buffer, { isPrefix = false } = {}): Promise<string | undefined> {
  // The start is enough to tell these encodings apart. UTF-8 text never holds a zero byte.
  const encoding =
    (await detectEncoding(bytes.subarray(0, 4_096), unicode)) ?? (bytes.includes(0) ? "utf-16" : "utf-8");
  const text = encoding === "utf-8" ? decodeUtf8(bytes, isPrefix) : await decodeUtf16(bytes, isPrefix);
  if (text === undefined || text.includes("\0")) return undefined;
  // Joined or twice-saved files have marks at the start of later lines, and DOS tools end a file with Ctrl-Z.
  const lines = text.replace(/\r\r?\n|\r/g, "\n").replace(/^\uFEFF+/gm, "");
  return lines.endsWith("\u001a") ? lines.slice(0, -1) : lines;
}

/**
 * Reads text in an encoding that the user has named, or else in Windows-1252, which Excel writes in Western countries.
 * Gives undefined if the name is not known, or if there is no name and the bytes do not look like Western text.
 */
export async function decodeLegacyText(bytes: Buffer, encoding?: string): Promise<string | undefined> {
  if (encoding === undefined && !(await isWestern(bytes))) return undefined;
  const { default: iconv } = await import("iconv-lite");
  const name = encoding ?? "windows-1252";
  return iconv.encodingExists(name) ? iconv.decode(bytes, name).replace(/\r\n?/g, "\n") : undefined;
}

/**
 * jschardet alone cannot tell: it takes some short Western files for Cyrillic, and a few foreign rows among English ones
 * for Western. Western text seldom has three accented letters in a row, and other scripts seldom have fewer.
 */
async function isWestern(bytes: Buffer): Promise<boolean> {
  if (bytes.includes(0) || /[\x80-\xff]{3}/.test(bytes.toString("latin1"))) return false;
  return ((await detectEncoding(bytes, legacy)) ?? "windows-1252") === "windows-1252";
}

function decodeUtf8(bytes: Buffer, isPrefix: boolean): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: isPrefix });
  } catch {
    return undefined;
  }
}

/** The byte order is left to iconv-lite, because jschardet often gets it wrong when there is no mark. */
async function decodeUtf16(bytes: Buffer, isPrefix: boolean): Promise<string | undefined> {
  const { default: iconv } = await import("iconv-lite");
  const text = iconv.decode(bytes, "utf-16", { stripBOM: false });
  const isWhole = isPrefix || (bytes.length % 2 === 0 && text.isWellFormed());
  // UTF-8 with stray zero bytes also decodes as UTF-16, but to nonsense with no mark and no two ASCII characters in a row.
  return isWhole && /^\uFEFF|[\t-~]{2}/.test(text) ? text : undefined;
}
