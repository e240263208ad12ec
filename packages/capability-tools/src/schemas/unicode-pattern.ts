/** A group of characters in brackets, an escape, a count in braces, the start of a named group, or a stray bracket. */
const tokens = /\[(?:\\.|[^\\\]])*\]|\\[pPu]\{[^}]*\}|\\.|\{\d+(?:,\d*)?\}|\(\?P<|[{}\]]/gsu;
const bracketTokens = /\\[pP]\{[^}]*\}-?|\\[dswDSW]-?|-(?=\\[dswpDSWP])|\\./gsu;

/** How Python, Go and PHP write what JavaScript writes otherwise, and the characters that must be escaped. */
const spellings: Record<string, string> = {
  "\\A": "^",
  "\\Z": "$",
  "\\z": "$",
  "(?P<": "(?<",
  "{": "\\{",
  "}": "\\}",
  "]": "\\]",
};

/**
 * Respells a regular expression for JavaScript's Unicode mode, in which JSON Schema's patterns are compiled. That mode
 * refuses what most languages allow, such as `\:` or `[\w-.]`. Compiling without it would be no cure, because `\p{L}`
 * and `\A` would then match the wrong text. A pattern that cannot be respelled stays invalid.
 */
export function unicodePattern(pattern: string): string {
  // JavaScript has no classes such as `[[:alpha:]]`, and respelling one would change its meaning.
  if (isValid(pattern) || /\[:\w+:\]/.test(pattern)) return pattern;
  return pattern.replace(tokens, (token) =>
    token.startsWith("[") ? token.replace(bracketTokens, inBrackets) : (spellings[token] ?? unescaped(token)),
  );
}

function inBrackets(token: string): string {
  // A hyphen beside a class such as `\w` cannot form a range, so it stands for itself.
  return token.endsWith("-") ? token.replace(/\\?-$/, "\\-") : unescaped(token);
}

/** Removes the backslash from punctuation that has no special meaning. */
function unescaped(token: string): string {
  return /^\\[^a-zA-Z\d^$\\.*+?()[\]{}|/]$/u.test(token) ? token.slice(1) : token;
}

function isValid(pattern: string): boolean {
  try {
    new RegExp(pattern, "u");
    return true;
  } catch {
    return false;
  }
}
