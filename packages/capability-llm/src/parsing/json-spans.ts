/** Follows the brackets and strings of JSON that arrives in pieces. It validates nothing. */
export class JsonScanner {
  /** Whether every bracket and string that has been read so far is closed. */
  isClosed = false;
  #depth = 0;
  #inString = false;
  #escaped = false;

  /** Reads to the end of `text`, or with `once` until the first value closes. Returns where it stopped. */
  read(text: string, start = 0, once = false): number {
    for (let at = start; at < text.length; at++) {
      const character = text[at];
      if (this.#escaped) this.#escaped = false;
      else if (character === '"') this.#inString = !this.#inString;
      else if (this.#inString) this.#escaped = character === "\\";
      else if (character === "{" || character === "[") this.#depth++;
      else if (character === "}" || character === "]") this.#depth--;
      else continue;
      this.isClosed = this.#depth === 0 && !this.#inString;
      if (once && this.isClosed) return at + 1;
    }
    return text.length;
  }
}

/** The index after the JSON string, array or object that starts at `start`, or -1 if it never closes. */
export function jsonEnd(text: string, start: number): number {
  const scanner = new JsonScanner();
  const end = scanner.read(text, start, true);
  return scanner.isClosed ? end : -1;
}

export function afterSpace(text: string, start: number): number {
  let at = start;
  while (/\s/.test(text.charAt(at))) at++;
  return at;
}

/** The text of each member of a valid JSON object, as written: parsing and printing it again would round large numbers. */
export function memberTexts(object: string): Map<string, string> {
  const members = new Map<string, string>();
  const separator = /\s*:\s*([^"[{][^,}]*)?/y;
  for (let at = object.indexOf('"'); at !== -1; ) {
    const nameEnd = jsonEnd(object, at);
    separator.lastIndex = nameEnd;
    const scalar = separator.exec(object)?.[1];
    const end = scalar === undefined ? jsonEnd(object, separator.lastIndex) : separator.lastIndex;
    members.set(JSON.parse(object.slice(at, nameEnd)) as string, scalar ?? object.slice(separator.lastIndex, end));
    at = object.indexOf('"', end);
  }
  return members;
}

/** The text of each item of a valid JSON array, up to the first that is not an object. That one is given as `null`. */
export function itemTexts(array: string): string[] {
  const items: string[] = [];
  for (let at = afterSpace(array, 1); at < array.length - 1; at = afterSpace(array, afterSpace(array, at) + 1)) {
    if (array[at] !== "{") return [...items, "null"];
    const end = jsonEnd(array, at);
    items.push(array.slice(at, end));
    at = end;
  }
  return items;
}
