import type { ReplyProblem, ToolSpec } from "@agent/contracts";
import { bareName, toolNamed } from "../../wire/tool-names.ts";
import { afterSpace } from "../json-spans.ts";
import { quoteTracker } from "../quote-tracker.ts";
import { endsInThought } from "../thinking/think-block.ts";
import { type Block, type TextCall, unreadableCall } from "./block.ts";
import { announcesCall, describedCall, describesCall } from "./described-call.ts";
import { readJsonCalls, wholeJson } from "./json-calls.ts";
import { openingAt, openingMarks } from "./openings.ts";
import { readPythonCalls } from "./python-calls.ts";
import { afterClosers, tagFormats } from "./tag-formats.ts";

/** A reply's text, split into its calls and the `text` before them. With a `problem`, there are no calls. */
export type TextCalls = { text: string; calls: TextCall[]; problem?: ReplyProblem };

/**
 * Finds the tool calls at the end of a reply's text: tagged blocks, or JSON that is the whole reply. A call that is
 * quoted, or is followed by prose, stays text. The text is read only once.
 */
export function splitTextCalls(text: string, tools: readonly ToolSpec[]): TextCalls {
  const first = afterSpace(text, 0);
  const quoted = quoteTracker(text);
  const marks = openingMarks();
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    const start = mark.index;
    const isQuoted = start !== first && quoted.at(start);
    const blocks = !isQuoted && openingAt(text, start, tools) === "yes" ? readBlocks(text, start, tools) : undefined;
    if (blocks?.end === text.length) return classify(text, start, blocks, tools);
    // If the whole reply is JSON and not a call, any tag in it is part of a string.
    if (start === first && wholeJson(text) !== undefined) return { text, calls: [] };
    if (!blocks) continue;
    quoted.skipTo(blocks.end);
    marks.lastIndex = blocks.end;
  }
  return { text, calls: [], ...(describesCall(text, tools) && { problem: describedCall }) };
}

type Blocks = Block & { isTagged: boolean };

/** The blocks that follow one another from `start`, with nothing but white space and separators between. */
function readBlocks(text: string, start: number, tools: readonly ToolSpec[]): Blocks | undefined {
  const blocks: Blocks = { calls: [], end: start, isTagged: false };
  for (let at = start; at < text.length; at = afterSpace(text, at + (/[,;]/.test(text.charAt(at)) ? 1 : 0))) {
    const format = tagFormats.find(({ openers }) => openers.some((opener) => text.startsWith(opener, at)));
    const block = format ? format.read(text, at, tools) : readUntagged(text, at);
    if (!block) break;
    at = afterClosers(text, block.end);
    // A closing tag after bare JSON shows that the server removed the opening tag.
    blocks.isTagged ||= format !== undefined || at > afterSpace(text, block.end);
    if (block.calls) for (const call of block.calls) blocks.calls?.push(call);
    else blocks.calls = undefined;
    blocks.end = at;
  }
  return blocks.end === start ? undefined : blocks;
}

function readUntagged(text: string, start: number): Block | undefined {
  return readJsonCalls(text, start, { needsArguments: true }) ?? readPythonCalls(text, start);
}

/** Decides whether the blocks that end a reply are calls to run, a mistake to correct, or ordinary text. */
function classify(whole: string, start: number, { calls, isTagged }: Blocks, tools: readonly ToolSpec[]): TextCalls {
  const text = whole.slice(0, start);
  const refused = (problem: ReplyProblem): TextCalls => ({ text, calls: [], problem });
  if (isTagged) return calls?.length && !endsInThought(text) ? { text, calls } : refused(unreadableCall);

  const isDeclared = (call: TextCall): boolean => toolNamed(bareName(call.name, tools), tools) !== undefined;
  const isMeant = calls ? calls.some(isDeclared) : namesTool(whole.slice(start), tools);
  if (!isMeant) return { text: whole, calls: [] };
  if (/\S/.test(text)) return announcesCall(text) ? refused(describedCall) : { text: whole, calls: [] };
  return calls?.every(isDeclared) ? { text, calls } : refused(unreadableCall);
}

/** Whether unreadable text was meant as a call: it names a declared tool and goes on to arguments. */
function namesTool(text: string, tools: readonly ToolSpec[]): boolean {
  const [, inJson, inPython] =
    /"name"\s*:\s*"([^"]+)"\s*,\s*"(?:arguments|parameters)"|^\[\s*([\w.-]+)\(/.exec(text) ?? [];
  return toolNamed(inJson ?? inPython ?? "", tools) !== undefined;
}
