import { quoteTracker } from "../quote-tracker.ts";
import { type Block, matchAt, oneCall, type TextCall } from "../text-calls/block.ts";
import { readJson, readJsonCalls } from "../text-calls/json-calls.ts";

export const labels = ["thought", "action input", "action", "observation", "final answer"] as const;
export type Label = (typeof labels)[number];

/** A label at the start of a line, perhaps in bold, numbered or as a heading. */
export const labelPattern = String.raw`[ #*]{0,3}(thought|action input|action|observation|final answer)(?: ?\d{1,3})?\*{0,2} ?[:：](?:\*\*)?[ \t]*`;

/**
 * A parsed ReAct reply. `preamble` is the text before the first label. `calls` is undefined if an action cannot be
 * read.
 */
export type Steps = { preamble: string; thought: string; calls?: TextCall[]; answer?: string };

const inputLabel = /[#*]{0,3} ?action input(?: ?\d{1,3})?\*{0,2} ?[:：](?:\*\*)?/iy;

/**
 * Parses a ReAct reply, or gives undefined if it has no label. Reading stops at an Observation, or at an answer that
 * follows an action, because the model has then invented a result and the rest depends on it.
 */
export function readSteps(text: string): Steps | undefined {
  const finder = new RegExp(`^${labelPattern}`, "gim");
  const quoted = quoteTracker(text);
  const next = (): RegExpExecArray | null => {
    let found = finder.exec(text);
    while (found && quoted.at(found.index)) found = finder.exec(text);
    return found;
  };
  let found = next();
  if (!found) return undefined;

  const steps = { preamble: text.slice(0, found.index), thought: "", calls: [] as TextCall[] };
  while (found) {
    const label = found[1]?.toLowerCase() as Label;
    const start = finder.lastIndex;
    if (label === "observation" || label === "final answer") {
      if (steps.calls.length > 0) return steps;
      return label === "observation" ? { ...steps, calls: undefined } : { ...steps, answer: text.slice(start).trim() };
    }
    if (label !== "thought") {
      const action = label === "action" ? readAction(text, start) : undefined;
      if (!action?.calls) return { ...steps, calls: undefined };
      for (const call of action.calls) steps.calls.push(call);
      quoted.skipTo(action.end);
      finder.lastIndex = action.end;
    }
    found = next();
    if (label === "thought") steps.thought += text.slice(start, found?.index);
  }
  return steps;
}

function readAction(text: string, start: number): Block | undefined {
  const asJson = readJsonCalls(text, start);
  if (asJson) return asJson;

  const head = matchAt(/[`"'*[]{0,2}([^\s`"'*()[\]{}]+)[`"'*\]]{0,2}(?:\(\))?/y, text, start);
  if (!head) return undefined;
  const [name = ""] = head.groups;
  const label = matchAt(inputLabel, text, head.end);
  const inputStart = label?.end ?? head.end;
  const nothing = label && matchAt(/(?:none|null|n\/a)?[ \t\r]*$/imy, text, inputStart);
  if (/^(none|n\/a)\.?$/i.test(name)) return { calls: [], end: nothing?.end ?? inputStart };

  const opening = matchAt(/\(|`(?!`)/y, text, inputStart);
  const input = readJson(text, opening?.end ?? inputStart);
  if (input) return oneCall(name, input.json, input.end);
  // An empty Action Input means no arguments. A missing one makes the action unreadable, since the reply may have been
  // cut off before it.
  return nothing && oneCall(name, "{}", nothing.end);
}
