import { parseJson, type ToolSpec } from "@agent/contracts";
import { toolNamed } from "../../wire/tool-names.ts";
import { afterSpace } from "../json-spans.ts";
import { type Block, brokenUntil, callTag, closingTag, matchAt } from "./block.ts";
import { gemmaCallTag, readGemmaCall } from "./gemma-calls.ts";
import { readJson, readJsonCalls } from "./json-calls.ts";
import { readPythonCalls } from "./python-calls.ts";
import { glmStyle, invokeStyle, qwenStyle, readXmlCall } from "./xml-arguments.ts";

/** `read` is given the place of one of the `openers`. It returns undefined where the tag is only mentioned. */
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
    // GLM's, when the server has swallowed `<tool_call>`. The name is the word before.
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
      return head ? readXmlCall(head.groups[0] ?? "", text, head.end, invokeStyle, tools) : cutShort(text, start);
    },
  },
  {
    openers: ["[TOOL_CALLS]"],
    read(text, start) {
      const body = start + "[TOOL_CALLS]".length;
      return readJsonCalls(text, body) ?? readNamedJson(mistralHead, text, body) ?? cutShort(text, body);
    },
  },
  {
    openers: [gemmaCallTag],
    read: (text, start) => readGemmaCall(text, start) ?? cutShort(text, start + gemmaCallTag.length),
  },
  {
    openers: ["<｜tool▁call▁begin｜>"],
    read: (text, start) => readNamedJson(deepSeekHead, text, start) ?? { end: text.length },
  },
  {
    openers: ["<|tool_call_begin|>"],
    read: (text, start) => readNamedJson(kimiHead, text, start) ?? { end: text.length },
  },
  {
    openers: ["<|channel|>commentary to=", "<|start|>assistant<|channel|>commentary to=", "<|start|>assistant to="],
    read: (text, start) => readNamedJson(harmonyHead, text, start) ?? { end: text.length },
  },
  {
    openers: wrappers,
    read(text, start) {
      const body = afterSpace(text, text.indexOf(">", start) + 1);
      if (text[body] === "<") return { calls: [], end: body };
      return readJsonCalls(text, body) ?? readPythonCalls(text, body) ?? cutShort(text, body);
    },
  },
];

/** The place after any closing tags and end tokens at `start`, and after the white space around them. */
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
  return isMeant ? brokenUntil(closingTag, text, body) : cutShort(text, body);
}

/** Qwen's `<function=name>` holds an element for each argument, and Llama's holds JSON. */
function readFunction(text: string, start: number, tools: readonly ToolSpec[]): Block | undefined {
  const head = matchAt(functionHead, text, start);
  if (!head) return cutShort(text, start);
  if (matchAt(/</y, text, head.end)) return readXmlCall(head.groups[0] ?? "", text, head.end, qwenStyle, tools);
  const block = readNamedJson(functionHead, text, start);
  if (!block) return cutShort(text, head.end);
  const end = matchAt(/<\/function>/y, text, block.end)?.end;
  return end === undefined ? brokenUntil("</function>", text, block.end) : { ...block, end };
}

/** A heading that holds the name, then the arguments. */
function readNamedJson(heading: RegExp, text: string, start: number): Block | undefined {
  const head = matchAt(heading, text, start);
  const found = head && readJson(text, head.end);
  if (!head || !found) return undefined;
  const { json, end } = found;
  if (json === undefined || parseJson(json) === undefined) return { end };
  return { calls: [{ type: "call", name: head.groups[0] ?? "", arguments: json }], end };
}

/** A tag with at most one word after it was the start of a call. With more, it is prose about the tag. */
function cutShort(text: string, start: number): Block | undefined {
  return matchAt(/(?:<invoke )?(?:\S{0,200}[^\s.!?])?\s*$/y, text, start) ? { end: text.length } : undefined;
}
