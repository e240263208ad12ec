/** The index after the JSON string, array or object that starts at `start`, or -1 if it never closes. */
export function jsonEnd(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === "\\") at++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]") depth--;
    if (depth === 0 && !inString) return at + 1;
  }
  return -1;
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
