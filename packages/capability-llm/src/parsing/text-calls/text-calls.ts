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

/** `text` is what came before the calls. With a `problem`, there are no calls. */
export type TextCalls = { text: string; calls: TextCall[]; problem?: ReplyProblem };

/**
 * Finds the calls that a reply's text ends in: tagged blocks, or JSON that is the whole of it.
 * One that is quoted, or that prose follows, is only text. The text is read once.
 */
export function splitTextCalls(text: string, tools: readonly ToolSpec[]): TextCalls {
  const first = afterSpace(text, 0);
  const quoted = quoteTracker(text);
  const marks = openingMarks();
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    const start = mark.index;
    const isQuoted = start !== first && quoted.at(start);
    const run = !isQuoted && openingAt(text, start, tools) === "yes" ? readBlocks(text, start, tools) : undefined;
    if (run?.end === text.length) return judged(text, start, run, tools);
    // A tag inside an answer in JSON is part of a string.
    if (start === first && wholeJson(text) !== undefined) return { text, calls: [] };
    if (!run) continue;
    quoted.skipTo(run.end);
    marks.lastIndex = run.end;
  }
  return { text, calls: [], ...(describesCall(text, tools) && { problem: describedCall }) };
}

type Run = Block & { isTagged: boolean };

/** The blocks that follow one another from `start`, with nothing but white space and separators between. */
function readBlocks(text: string, start: number, tools: readonly ToolSpec[]): Run | undefined {
  const run: Run = { calls: [], end: start, isTagged: false };
  for (let at = start; at < text.length; at = afterSpace(text, at + (/[,;]/.test(text.charAt(at)) ? 1 : 0))) {
    const format = tagFormats.find(({ openers }) => openers.some((opener) => text.startsWith(opener, at)));
    const block = format ? format.read(text, at, tools) : readUntagged(text, at);
    if (!block) break;
    at = afterClosers(text, block.end);
    // A closing tag shows that the server swallowed the opening one.
    run.isTagged ||= format !== undefined || at > afterSpace(text, block.end);
    if (block.calls) for (const call of block.calls) run.calls?.push(call);
    else run.calls = undefined;
    run.end = at;
  }
  return run.end === start ? undefined : run;
}

function readUntagged(text: string, start: number): Block | undefined {
  return readJsonCalls(text, start, { needsArguments: true }) ?? readPythonCalls(text, start);
}

function judged(whole: string, start: number, { calls, isTagged }: Run, tools: readonly ToolSpec[]): TextCalls {
  const text = whole.slice(0, start);
  const refused = (problem: ReplyProblem): TextCalls => ({ text, calls: [], problem });
  if (isTagged) return calls?.length && !endsInThought(text) ? { text, calls } : refused(unreadableCall);

  const isDeclared = (call: TextCall): boolean => toolNamed(bareName(call.name, tools), tools) !== undefined;
  const isMeant = calls ? calls.some(isDeclared) : namesTool(whole.slice(start), tools);
  if (!isMeant) return { text: whole, calls: [] };
  if (/\S/.test(text)) return announcesCall(text) ? refused(describedCall) : { text: whole, calls: [] };
  return calls?.every(isDeclared) ? { text, calls } : refused(unreadableCall);
}

/** Whether what cannot be read was meant as a call: it names a tool, and goes on to its arguments. */
function namesTool(text: string, tools: readonly ToolSpec[]): boolean {
  const [, inJson, inPython] =
    /"name"\s*:\s*"([^"]+)"\s*,\s*"(?:arguments|parameters)"|^\[\s*([\w.-]+)\(/.exec(text) ?? [];
  return toolNamed(inJson ?? inPython ?? "", tools) !== undefined;
}
