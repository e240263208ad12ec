import type { ReplyProblem, ToolSpec } from "@agent/contracts";
import { toolNamed } from "../../wire/tool-names.ts";
import { quoteTracker } from "../quote-tracker.ts";

// Heuristics for a reply that talks about a tool call without making one. They only decide whether to ask the model
// again: nothing that they find is ever run.

export const describedCall: ReplyProblem = {
  code: "described_call",
  message:
    "You described a tool call but did not make one, so nothing ran. Make the call now, or else give your answer.",
};

const maxEndingLength = 600;
const subject = String.raw`\b(?:I(?:['’]ll| will| shall| need to| must| have to|(?: am|['’]m)(?: now)?(?: going to)?)|let me|let['’]s|we(?:['’]ll| will| need to))`;
const verb = "(?:call|us|runn?|invok|execut|try|query)(?:e|ing)?";
const name = String.raw`(?:the |my |our )?(?:(?:tool|function) )?([\x60"'*]*)([\w.-]*\w)[\x60"'*]*( tool| function|\(| with\b)?`;
const intents = [
  new RegExp(
    String.raw`(?:${subject}(?: (?!not\b|never\b)[\w']+){0,12}?|^\W*(?:now )?(?=(?:call|invok|runn|execut)ing)(?!.*(?:, (?:I|we)\b|\b(?:\w+ed|is|was|will|would|gave|gives|shows|returns|needs|requires)\b)))\s*\b${verb}:? ${name}`,
    "gi",
  ),
  new RegExp(String.raw`(?:我将|我会|我要|我来|让我|我需要|正在)[^。不]{0,12}?(?:调用|使用|执行)\s*${name}`, "g"),
];
const hedge =
  /\?|？|\b(if|once|when|whenever|after|unless|until|next time|as soon as|you can|tell me|give me|let me know|please (?:provide|send|share|confirm)|example|not|never|cannot)\b|n['’]t\b|如果|例如/i;

/** Whether an answer ends by saying that a tool is about to be called, or is nothing but a call in a form that is not read. */
export function describesCall(text: string, tools: readonly ToolSpec[]): boolean {
  const [, written = ""] = /^\s*(?:```\w*\s*)?`?([\w.-]+)\s*(?:\{|\(\s*(?:\)\W*$|\w+\s*[=:]|["'{\d]))/.exec(text) ?? [];
  if (toolNamed(written, tools) && /[)}]\W*$/.test(text.slice(-20))) return true;
  const action = /^Action: *([\w.-]+) *\r?\nAction Input:/m.exec(text);
  if (action && toolNamed(action[1] ?? "", tools) && !quoteTracker(text).at(action.index)) return true;

  const sentences = lastSentences(text, 2);
  if (sentences.some((sentence) => hedge.test(sentence))) return false;
  const announced = sentences.flatMap((sentence) => intents.flatMap((intent) => [...sentence.matchAll(intent)]));
  return announced.some(([, quotes, word = "", suffix]) => {
    // A tool's name, such as "refund" or "search", can also be an ordinary word. It counts only if it is written as a
    // name.
    const isNamed = quotes !== "" || suffix !== undefined || /[_.-]|[a-z][A-Z]/.test(word);
    return isNamed && toolNamed(word, tools) !== undefined;
  });
}

/** Whether the text before a JSON call says that the call is being made, rather than shown as an example. */
export function announcesCall(leadIn: string): boolean {
  const [sentence = ""] = lastSentences(leadIn, 1);
  const announces = new RegExp(
    String.raw`${subject}|^\W*(?:calling|using|running|invoking|action|tool call)\b|我将|我会|让我|我来`,
    "i",
  );
  return announces.test(sentence) && !hedge.test(sentence) && !/\bshow\b/i.test(sentence);
}

function lastSentences(text: string, count: number): string[] {
  const sentences = text
    .trimEnd()
    .slice(-maxEndingLength)
    .split(/(?<=[.!?])\s+|(?<=[。！？])|\n+/);
  return sentences.filter((sentence) => /\S/.test(sentence)).slice(-count);
}
