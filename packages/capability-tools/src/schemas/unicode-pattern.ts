const tokens = new RegExp(
  [
    // Other languages read a `]` at the start of a group of characters as one of them. JavaScript's `[^]` is any
    // character, and is told apart by having no `]` of its own after it.
    /\[\](?:\\.|[^\\\]])*\]|\[\^\](?:\\.|[^\\[\]])*\[?\]/,
    // Any other group of characters.
    /\[(?:\\.|[^\\\]])*\]/,
    // An escape.
    /\\[pPubB]\{[^}]*\}|\\./,
    // A count. With spaces in it, languages disagree on whether it is one, so it is kept and stays invalid.
    /\{(?: *\d+ *(?:,[ \d]*)?| *,[ \d]*)\}/,
    // The start of a named group, or a stray bracket.
    /\(\?P<|[{}\]]/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gsu",
);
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
  // JavaScript accepts `[^][]`, but reads its end as an empty group, which nothing matches.
  if (isValid(pattern) && !/\[\^?\]\[\]/.test(pattern)) return pattern;
  return hasNestedGroup(pattern) ? pattern : pattern.replace(tokens, respelled);
}

/** JavaScript has no groups such as `[[:alpha:]]` or `[a-z&&[^b]]`, and respelling one would change its meaning. */
function hasNestedGroup(pattern: string): boolean {
  const all: string[] = pattern.match(tokens) ?? [];
  return all.includes("]") && all.some((token) => /^\[.*\[/s.test(token.replace(/\\./gs, "")));
}

function respelled(token: string): string {
  if (token.startsWith("[")) return token.replace(bracketTokens, inBrackets).replace(/^(\[\^?)\](?=.)/s, "$1\\]");
  // Python lets a count leave out its minimum.
  if (token.startsWith("{,")) return `{0${token.slice(1)}`;
  return spellings[token] ?? unescaped(token);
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
