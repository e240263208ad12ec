import { parseJson } from "@agent/contracts";
import { type Block, brokenUntil, matchAt, type TextCall } from "./block.ts";

const callStart = /([A-Za-z_][\w.-]*)\(/y;
const token =
  /(?:("[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*')|([A-Za-z_]\w*)\s*=|(-?\d[\d.eE+-]*|True|False|None|true|false|null|[[\]{}(),:]))/sy;
const spelt: Record<string, string> = { True: "true", False: "false", None: "null" };
const escapes: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\", "'": "'", '"': '"', "\n": "" };

/**
 * Reads Llama's `[get_weather(city="Oslo"), list_cities()]`, whose arguments are named and have literal values. Nothing
 * is evaluated.
 */
export function readPythonCalls(text: string, start: number): Block | undefined {
  if (text[start] !== "[" || !matchAt(callStart, text, start + 1)) return undefined;
  const calls: TextCall[] = [];
  for (let at = start + 1; ; ) {
    const head = matchAt(callStart, text, at);
    const body = head && readArguments(text, head.end);
    if (!head || body?.json === undefined) return brokenFrom(text, body?.end ?? at);
    calls.push({ type: "call", name: head.groups[0] ?? "", arguments: body.json });
    const next = matchAt(/(,?\s*\]|,)/y, text, body.end);
    if (!next) return brokenFrom(text, body.end);
    if (next.groups[0] !== ",") return { calls, end: next.end };
    at = next.end;
  }
}

/** An unreadable list of calls. Its end is looked for from one character back, since the `)` may have been read. */
function brokenFrom(text: string, start: number): Block {
  return brokenUntil(")]", text, start - 1);
}

/** Rewrites the tokens up to the closing bracket as JSON. Parsing that JSON checks their syntax. */
function readArguments(text: string, start: number): { json?: string; end: number } {
  const pieces: string[] = [];
  for (let at = start; ; ) {
    const found = matchAt(token, text, at);
    if (!found) return { end: at };
    at = found.end;
    const [quoted, name, other = ""] = found.groups;
    if (/^[)\]}]$/.test(other) && pieces.at(-1) === ",") pieces.pop();
    if (other === ")") {
      const json = `{${pieces.join(" ")}}`;
      return { json: parseJson(json) === undefined ? undefined : json, end: at };
    }
    if (quoted !== undefined) {
      const value = unquoted(quoted);
      if (value === undefined) return { end: at };
      pieces.push(JSON.stringify(value));
    } else pieces.push(name === undefined ? (spelt[other] ?? other) : `"${name}":`);
  }
}

/** The value of a Python string literal, or undefined if it has an escape that is not supported. */
function unquoted(literal: string): string | undefined {
  let isKnown = true;
  const value = literal.slice(1, -1).replace(/\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)/gs, (whole, code: string) => {
    if (code.length > 1) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
    isKnown &&= !/[abfvNUux0-7]/.test(code);
    return escapes[code] ?? whole;
  });
  return isKnown ? value : undefined;
}
