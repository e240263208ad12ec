/** Whether a tool's name matches any of the patterns, in which `*` stands for any text. */
export function isNamedBy(patterns: readonly string[], name: string): boolean {
  return patterns.some((pattern) => (pattern.includes("*") ? fits(pattern, name) : pattern === name));
}

function fits(pattern: string, name: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop() ?? "";
  let at = name.startsWith(first) ? first.length : -1;
  for (const piece of rest) {
    const found = at === -1 ? -1 : name.indexOf(piece, at);
    at = found === -1 ? -1 : found + piece.length;
  }
  return at !== -1 && name.slice(at).endsWith(last);
}
