import { afterSpace } from "../json-spans.ts";
import { quoteTracker } from "../quote-tracker.ts";

/** Each opening tag, with its closing one. */
export const thinkTags = [
  ["<think>", "</think>"],
  ["<thinking>", "</thinking>"],
  ["[THINK]", "[/THINK]"],
  ["<|channel>thought", "<channel|>"],
  ["<|channel|>analysis<|message|>", "<|end|>"],
  // gpt-oss puts a heading before its answer. It is listed as an empty block of reasoning, so that it is removed.
  ["<|start|>assistant<|channel|>final<|message|>", ""],
  ["<|channel|>final<|message|>", ""],
] as const;

export const [[thinkTag, thinkEndTag]] = thinkTags;

/**
 * Splits the reasoning blocks at the start of a reply from its text. A block that never closes takes the rest of the
 * reply.
 */
export function splitThinking(reply: string): { reasoning: string; text: string } {
  const thoughts: string[] = [];
  let at = 0;
  for (;;) {
    const start = afterSpace(reply, at);
    const tags = thinkTags.find(([opening]) => reply.startsWith(opening, start));
    if (!tags) break;
    const end = reply.indexOf(tags[1], start + tags[0].length);
    thoughts.push(reply.slice(start + tags[0].length, end === -1 ? undefined : end).trim());
    at = end === -1 ? reply.length : end + tags[1].length;
  }
  if (at > 0) return { reasoning: thoughts.join("\n\n").trim(), text: reply.slice(at).trimStart() };

  const end = reply.indexOf(thinkEndTag);
  if (end === -1 || !endsUnopenedBlock(reply, end)) return { reasoning: "", text: reply };
  return { reasoning: reply.slice(0, end).trim(), text: reply.slice(end + thinkEndTag.length).trimStart() };
}

/**
 * Whether the `</think>` at `end` closes a block that the chat template opened in the prompt. A tag that stands between
 * words or in quotes is only being mentioned.
 */
export function endsUnopenedBlock(reply: string, end: number): boolean {
  if (reply.lastIndexOf(thinkTag, end) !== -1 || quoteTracker(reply).at(end)) return false;
  const isInValue = /<parameter[= ]|<arg_value>/.test(reply.slice(Math.max(0, reply.lastIndexOf("</", end - 1)), end));
  if (isInValue) return false;
  const line = reply.slice(reply.lastIndexOf("\n", end) + 1, end);
  const endsLine = /^[\r\n]?$/.test(reply.charAt(end + thinkEndTag.length));
  return line === "" || endsLine || (/[\p{L}\p{N}.!?。！？)>]$/u.test(line) && line.split('"').length % 2 === 1);
}

/** Whether the text ends inside a block of reasoning that began after other words. */
export function endsInThought(text: string): boolean {
  return thinkTags.some(([opening, closing]) => {
    const start = text.lastIndexOf(opening);
    return start > text.lastIndexOf(closing) && !quoteTracker(text).at(start);
  });
}
