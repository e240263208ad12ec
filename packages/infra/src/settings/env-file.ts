import { BelayError } from "@agent/contracts";

const assignment = /^\s*(?:export\s+|set\s+|\$env:)?([A-Za-z_][\w.-]*)\s*(?:=|:(?=\s))/i;
const closingQuotes: Record<string, string> = { '"': '"', "'": "'", "`": "`", "“": "”", "‘": "’" };
const escapes: Record<string, string> = { n: "\n", r: "\r", '"': '"', "\\": "\\" };

/**
 * Reads `NAME=value` lines, and refuses a line that it cannot read. Errors give the line's number and never its text,
 * which may be a credential.
 * dotenv and Node's `util.parseEnv` are not used: they skip a bad line silently, cut the password `p#ss` at the #, and
 * turn "C:\new" into two lines.
 */
export function parseEnvFile(text: string, path: string): Record<string, string> {
  const values = new Map<string, string>();
  const lines = text.split("\n");
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    if (/^\s*(#|$)/.test(line)) continue;
    const number = index + 1;
    const refuse = (why: string): BelayError => new BelayError("invalid_config", `Line ${number} of ${path} ${why}`);
    const [head, name] = assignment.exec(line) ?? [];
    if (head === undefined || name === undefined) throw refuse("is not NAME=value. Fix it, or put # before it.");

    const raw = line.slice(head.length);
    const opening = raw.trimStart().charAt(0);
    const closing = closingQuotes[opening];
    if (closing === undefined) {
      values.set(name, raw.replace(/\s#.*/s, "").trim());
      continue;
    }
    const pieces: string[] = [];
    let rest = raw.trimStart().slice(1);
    let end = closingIndex(rest, closing);
    while (end === -1) {
      if (++index === lines.length) throw refuse(`opens a quote that never closes. Add the closing ${closing}.`);
      pieces.push(rest);
      rest = lines[index] ?? "";
      end = closingIndex(rest, closing);
    }
    if (!/^\s*(#|$)/.test(rest.slice(end + 1)))
      throw refuse("has text after its closing quote. Quote the whole value.");
    const value = [...pieces, rest.slice(0, end)].join("\n");
    values.set(name, opening === '"' ? unescaped(value) : value);
  }
  return Object.fromEntries(values);
}

function closingIndex(text: string, quote: string): number {
  for (let at = 0; at < text.length; at++) {
    if (text[at] === quote) return at;
    if (quote === '"' && text[at] === "\\") at++;
  }
  return -1;
}

function unescaped(value: string): string {
  // In C:\new\reports the backslashes separate folders.
  if (/^[A-Za-z]:\\(?!\\)/.test(value)) return value;
  return value.replace(/\\(.)/g, (whole, character: string) => escapes[character] ?? whole);
}
