/** What JSON text would cost to parse, apart from its length. */
export type JsonSize = {
  /** How deeply its objects and lists are nested. */
  depth: number;
  /** Its strings, numbers, booleans, nulls, objects and lists, at any depth. */
  values: number;
  /** Its objects and lists, which take more memory than other values. */
  containers: number;
  /** How many different names its fields have. They are counted only if there is a limit on them. */
  names: number;
};

const [quote, backslash, comma, colon] = [0x22, 0x5c, 0x2c, 0x3a];
const [openList, closeList, openObject, closeObject] = [0x5b, 0x5d, 0x7b, 0x7d];

/**
 * Measures JSON text without parsing it. It stops at the first limit that is passed, and names that in `over`. For text
 * that is not JSON, it measures at least all that a parser would build before it gave up.
 */
export function jsonSize(text: string, limits: Partial<JsonSize> = {}): JsonSize & { over?: keyof JsonSize } {
  const size = { depth: 0, values: 1, containers: 0, names: 0 };
  const { depth: deepest = Infinity, values = Infinity, containers = Infinity, names: mostNames } = limits;
  const names = new Set<string>();
  let [depth, isFirstItem, stringStart, stringEnd] = [0, false, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= 0x20) continue;
    const closes = code === closeList || code === closeObject;
    if ((code === comma || (isFirstItem && !closes)) && ++size.values > values) return { ...size, over: "values" };
    isFirstItem = code === openList || code === openObject;
    if (code === quote) {
      stringStart = at;
      stringEnd = at = endOfString(text, at);
    } else if (closes) depth--;
    else if (isFirstItem) {
      size.depth = Math.max(size.depth, ++depth);
      if (depth > deepest) return { ...size, over: "depth" };
      if (++size.containers > containers) return { ...size, over: "containers" };
    } else if (code === colon && mostNames !== undefined) {
      size.names = names.add(text.slice(stringStart, stringEnd)).size;
      stringStart = stringEnd;
      if (size.names > mostNames) return { ...size, over: "names" };
    }
  }
  return size;
}

/** Where the string that opens at `start` closes, or the text's length if it never does. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text.charCodeAt(before) === backslash) before--;
    if ((end - before) % 2 === 1) return end;
  }
  return text.length;
}
