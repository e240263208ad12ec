import { type Block, brokenUntil, matchAt, oneCall } from "./block.ts";

export const gemmaCallTag = "<|tool_call>";
const closingTag = "<tool_call|>";
const quote = '<|"|>';

const head = /<\|tool_call>\s*call:([^\s<>[\]{}()"]{1,200})(?=\{)/y;
const token = /(<\|"\|>)|([^\s<>[\]{}",:][^\n<>[\]{}",:]{0,200}):|(-?\d[\d.eE+-]*|true|false|null|None|[[\]{},:])/y;
const end = /<tool_call\|>/y;

/**
 * Reads Gemma 4's `<|tool_call>call:get_weather{city:<|"|>Oslo<|"|>,days:2}<tool_call|>`. Keys are bare, and strings
 * have no escapes. The tokens are rewritten as JSON, and parsing that checks their syntax.
 */
export function readGemmaCall(text: string, start: number): Block | undefined {
  const named = matchAt(head, text, start);
  if (!named) return matchAt(/<\|tool_call>\s*call:/y, text, start) && brokenUntil(closingTag, text, start);
  let json = "";
  for (let at = named.end; ; ) {
    const closed = matchAt(end, text, at);
    if (closed) return oneCall(named.groups[0] ?? "", json.trim(), closed.end);
    const found = matchAt(token, text, at);
    if (!found) return brokenUntil(closingTag, text, at);
    const [opensString, key, other] = found.groups;
    at = found.end;
    if (opensString) {
      const stringEnd = text.indexOf(quote, at);
      if (stringEnd === -1) return { end: text.length };
      json += JSON.stringify(text.slice(at, stringEnd));
      at = stringEnd + quote.length;
    } else json += key ? `${JSON.stringify(key.trim())}:` : ` ${other === "None" ? "null" : other}`;
  }
}
