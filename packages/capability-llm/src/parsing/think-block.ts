import { quoteTracker } from "./tagged-calls.ts";

export const thinkTag = "<think>";
export const thinkEndTag = "</think>";

/** Separates the `<think>` block that opens a reply. One that never closes is all reasoning. */
export function splitThinking(reply: string): { reasoning: string; text: string } {
  const start = reply.trimStart();
  if (start.startsWith(thinkTag)) {
    const end = start.indexOf(thinkEndTag);
    if (end === -1) return { reasoning: start.slice(thinkTag.length).trim(), text: "" };
    return {
      reasoning: start.slice(thinkTag.length, end).trim(),
      text: start.slice(end + thinkEndTag.length).trimStart(),
    };
  }
  // Some templates open the block in the prompt, so only its end is seen. Inside a line, the tag is just a mention.
  const end = reply.includes(thinkEndTag) ? reply.search(/^<\/think>|<\/think>$/m) : -1;
  if (end === -1 || reply.lastIndexOf(thinkTag, end) !== -1 || quoteTracker(reply).at(end)) {
    return { reasoning: "", text: reply };
  }
  return { reasoning: reply.slice(0, end).trim(), text: reply.slice(end + thinkEndTag.length).trimStart() };
}
