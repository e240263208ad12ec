import { jsonEnd, memberTexts } from "./json-spans.ts";

export const callTag = "<tool_call>";
export const closingTag = "</tool_call>";

export type TaggedCall = { type: "call"; name: string; arguments: string };

/** `broken`: the text ends in something meant as a call that cannot be read. `text` is what came before the calls. */
export type Tagged = { text: string; calls: TaggedCall[]; broken: boolean };

/** Finds the `<tool_call>` blocks that end a reply. A block that is quoted, or that prose follows, is only text. */
export function splitTaggedCalls(text: string): Tagged {
  const quoted = quoteTracker(text);
  for (let start = text.indexOf(callTag); start !== -1; ) {
    let at = start;
    if (quoted.at(start)) at += callTag.length;
    else {
      const calls: TaggedCall[] = [];
      let broken = false;
      while (text.startsWith(callTag, at)) {
        const block = readBlock(text, at);
        if (!block) {
          at += callTag.length;
          break;
        }
        if (block.call) calls.push(block.call);
        else broken = true;
        at = afterSpace(text, block.end);
        if (at === text.length) return { text: text.slice(0, start), calls: broken ? [] : calls, broken };
      }
      quoted.skipTo(at);
    }
    start = text.indexOf(callTag, at);
  }
  return { text, calls: [], broken: false };
}

/** Undefined where the tag is only mentioned. A block that never closes runs to the end of the text. */
function readBlock(text: string, start: number): { call?: TaggedCall; end: number } | undefined {
  const body = afterSpace(text, start + callTag.length);
  if (body < text.length && !/[{<[]/.test(text.charAt(body))) return undefined;
  const bodyEnd = text[body] === "{" ? jsonEnd(text, body) : body;
  const closing = bodyEnd === -1 ? -1 : text.indexOf(closingTag, bodyEnd);
  if (closing === -1) return { end: text.length };
  return { call: readCall(text.slice(body, closing)), end: closing + closingTag.length };
}

function readCall(json: string): TaggedCall | undefined {
  try {
    const { name } = JSON.parse(json) as { name?: unknown };
    if (typeof name !== "string") return undefined;
    const members = memberTexts(json);
    const args = members.get("arguments") ?? members.get("parameters");
    // Other members may be arguments in the wrong place, and running without them would be a guess.
    if (args === undefined && members.size > 1) return undefined;
    return { type: "call", name, arguments: args ?? "{}" };
  } catch {
    return undefined;
  }
}

function afterSpace(text: string, start: number): number {
  let at = start;
  while (/\s/.test(text.charAt(at))) at++;
  return at;
}

/** Tells whether places, asked in order, lie in Markdown code or a block quote. It reads the text once in all. */
export function quoteTracker(text: string): { at(index: number): boolean; skipTo(index: number): void } {
  const marks = /`+|~{3,}|\n|(?<=^ {0,3})>|^(?: {4}|\t)/gm;
  let mark = marks.exec(text);
  let open: string | undefined;
  let quotedLine = false;
  return {
    at(index) {
      for (; mark && mark.index < index; mark = marks.exec(text)) {
        const [token] = mark;
        if (token === "\n") {
          quotedLine = false;
          if (open !== undefined && open.length < 3) open = undefined;
        } else if (!/[`~]/.test(token)) quotedLine = true;
        else if (open === undefined) open = token;
        else if (token.startsWith(open)) open = undefined;
      }
      return open !== undefined || quotedLine;
    },
    skipTo(index) {
      while (mark && mark.index < index) mark = marks.exec(text);
    },
  };
}
