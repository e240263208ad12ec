import type { ToolSpec } from "@agent/contracts";
import { toolNamed } from "../../wire/tool-names.ts";
import { afterSpace } from "../json-spans.ts";
import { type Block, brokenUntil, callTag, closingTag, matchAt, oneCall } from "./block.ts";
import { gemmaCallTag, readGemmaCall } from "./gemma-calls.ts";
import { readJson, readJsonCalls } from "./json-calls.ts";
import { readPythonCalls } from "./python-calls.ts";
import { glmStyle, invokeStyle, qwenStyle, readXmlCall } from "./xml-arguments.ts";

/**
 * One way of writing a call in tags. `read` is given the index of one of the `openers`, and returns undefined if the
 * text only mentions the tag.
 */
type TagFormat = {
  openers: string[];
  read(text: string, start: number, tools: readonly ToolSpec[]): Block | undefined;
};

const name = String.raw`([^\s<>[\]{}()"]{1,200})`;
const sticky = (source: string): RegExp => new RegExp(source, "y");

const glmHead = sticky(String.raw`${name}\s*(?=<arg_key>|</tool_call>)`);
const functionHead = sticky(`<function=${name}>`);
const invokeHead = sticky(`<(?:｜DSML｜)?invoke name="${name}">`);
const mistralHead = sticky(String.raw`${name}\s*(?:\[CALL_ID\]\w*)?(?:\[ARGS\]|(?=\{))`);
const deepSeekHead = sticky(`<｜tool▁call▁begin｜>(?:function<｜tool▁sep｜>)?${name}(?:<｜tool▁sep｜>)?`);
const kimiHead = sticky(String.raw`<\|tool_call_begin\|>\s*${name}:\d+\s*<\|tool_call_argument_begin\|>`);
const harmonyHead = sticky(
  String.raw`(?:<\|start\|>assistant)?(?:<\|channel\|>commentary)? to=${name}[^{]{0,60}?<\|message\|>`,
);

/** Tags that only wrap a list of calls. */
const wrappers = [
  "<tool_calls>",
  "<function_calls>",
  "<minimax:tool_call>",
  "<｜DSML｜function_calls>",
  "<｜DSML｜tool_calls>",
  "<｜tool▁calls▁begin｜>",
  "<|tool_calls_section_begin|>",
  "<|python_tag|>",
  "<|python_start|>",
  "<|tool_call_start|>",
  "<|tool_call|>",
];

const closer =
  /<\/(?:minimax:|｜DSML｜)?(?:tool_calls?|function_calls)>|<｜tool▁calls?▁end｜>|<\|(?:tool_call_end|tool_calls_section_end|python_end|eom_id|eot_id|eom|eot|call|im_end)\|>|<\/s>|<\|tool_response>|<turn\|>/y;

/** The ways in which open models write a call when their server has not parsed it. */
export const tagFormats: TagFormat[] = [
  { openers: [callTag], read: readToolCall },
  {
    // GLM's format, when the server has removed `<tool_call>`. The tool's name is the word before the first argument.
    openers: ["<arg_key>"],
    read(text, start, tools) {
      const [, before = ""] = /(?:^|\n)\s*(\S+)\s*$/.exec(text.slice(Math.max(0, start - 200), start)) ?? [];
      return toolNamed(before, tools) && readXmlCall(before, text, start, glmStyle, tools);
    },
  },
  { openers: ["<function="], read: readFunction },
  {
    openers: ['<invoke name="', '<｜DSML｜invoke name="'],
    read(text, start, tools) {
      const head = matchAt(invokeHead, text, start);
      return head ? readXmlCall(head.groups[0] ?? "", text, head.end, invokeStyle, tools) : cutOffCall(text, start);
    },
  },
  {
    openers: ["[TOOL_CALLS]"],
    read(text, start) {
      const body = start + "[TOOL_CALLS]".length;
      return readJsonCalls(text, body) ?? readNamedJson(mistralHead, text, body) ?? cutOffCall(text, body);
    },
  },
  {
    openers: [gemmaCallTag],
    read: (text, start) => readGemmaCall(text, start) ?? cutOffCall(text, start + gemmaCallTag.length),
  },
  { openers: ["<｜tool▁call▁begin｜>"], read: namedJsonReader(deepSeekHead) },
  { openers: ["<|tool_call_begin|>"], read: namedJsonReader(kimiHead) },
  {
    openers: ["<|channel|>commentary to=", "<|start|>assistant<|channel|>commentary to=", "<|start|>assistant to="],
    read: namedJsonReader(harmonyHead),
  },
  {
    openers: wrappers,
    read(text, start) {
      const body = afterSpace(text, text.indexOf(">", start) + 1);
      if (text[body] === "<") return { calls: [], end: body };
      return readJsonCalls(text, body) ?? readPythonCalls(text, body) ?? cutOffCall(text, body);
    },
  },
];

/** The index after any closing tags and end tokens at `start`, and after the white space around them. */
export function afterClosers(text: string, start: number): number {
  let at = start;
  for (let found = matchAt(closer, text, at); found; found = matchAt(closer, text, at)) at = found.end;
  return afterSpace(text, at);
}

/** Hermes's JSON, Qwen's XML or GLM's, inside `<tool_call>`. */
function readToolCall(text: string, start: number, tools: readonly ToolSpec[]): Block | undefined {
  const body = afterSpace(text, start + callTag.length);
  const glm = matchAt(glmHead, text, body);
  if (glm) return readXmlCall(glm.groups[0] ?? "", text, glm.end, glmStyle, tools);
  if (text.startsWith("<function=", body) || text.startsWith(callTag, body)) return { calls: [], end: body };

  const block = readJsonCalls(text, body);
  if (block) return matchAt(/<\/tool_call>/y, text, block.end) ? block : brokenUntil(closingTag, text, block.end);
  const isMeant = matchAt(/[<[]|[\w.-]{1,200}(?:\(|\s*\{)/y, text, body);
  return isMeant ? brokenUntil(closingTag, text, body) : cutOffCall(text, body);
}

/** Qwen's `<function=name>` holds an element for each argument, and Llama's holds JSON. */
function readFunction(text: string, start: number, tools: readonly ToolSpec[]): Block | undefined {
  const head = matchAt(functionHead, text, start);
  if (!head) return cutOffCall(text, start);
  if (matchAt(/</y, text, head.end)) return readXmlCall(head.groups[0] ?? "", text, head.end, qwenStyle, tools);
  const block = readNamedJson(functionHead, text, start);
  if (!block) return cutOffCall(text, head.end);
  const end = matchAt(/<\/function>/y, text, block.end)?.end;
  return end === undefined ? brokenUntil("</function>", text, block.end) : { ...block, end };
}

/** Reads a call that is written as a heading with the tool's name, followed by its arguments as JSON. */
function readNamedJson(heading: RegExp, text: string, start: number): Block | undefined {
  const head = matchAt(heading, text, start);
  const found = head && readJson(text, head.end);
  return found && oneCall(head.groups[0] ?? "", found.json, found.end);
}

/** For a format whose tags are special tokens, which prose never mentions: whatever follows one is meant as a call. */
function namedJsonReader(heading: RegExp): TagFormat["read"] {
  return (text, start) => readNamedJson(heading, text, start) ?? { end: text.length };
}

/**
 * An unreadable block, if the text ends at most one word after a call's tag: the call was cut off. With more words
 * after it, the text is only prose about the tag.
 */
function cutOffCall(text: string, start: number): Block | undefined {
  return matchAt(/(?:<invoke )?(?:\S{0,200}[^\s.!?])?\s*$/y, text, start) ? { end: text.length } : undefined;
}
