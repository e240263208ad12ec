import { clip, type KnownResult, parseJson, type Tool, textOf } from "@agent/contracts";
import type { CallResult } from "../../core/events.ts";
import { itemsOf } from "../../core/history.ts";
import { isFlow } from "../../core/lookups.ts";
import type { Call, Run, SessionState } from "../../core/state.ts";
import { isPendingText } from "../../core/wording.ts";

// The results that tools have given in a conversation, for hooks that check an answer against them. What another agent
// or a person said is left out, since it is no more evidence than the answer itself.

export type InnerReadState = SessionState & { innerReads?: readonly KnownResult[] };

/** The session keeps this many reads of children and flows, whose own conversations end with them. */
const mostKept = 32;
const longestKept = 4_000;

/** Keeps the result of a child's or a flow's read, since it will never be in the session's history. */
export function withInnerRead(
  state: InnerReadState,
  run: Run,
  { tool, prepared }: Call,
  result: CallResult,
): InnerReadState {
  const isRead = prepared?.effect === "read" && !prepared.action && !prepared.question;
  if (!(run.parent || isFlow(run)) || !isRead || result.isError) return state;
  const read = { tool, input: prepared.input, text: clip(textOf(result.content), longestKept), isRead };
  return { ...state, innerReads: [...(state.innerReads ?? []), read].slice(-mostKept) };
}

/** The results that a run's hooks are shown. `state` holds that run's conversation, and `tools` are its agent's. */
export function knownResults(
  { conversation: { history, writes }, innerReads = [] }: InnerReadState,
  tools: readonly Tool[],
): KnownResult[] {
  const done = writes.filter(({ status }) => status === "done");
  const written = new Set(done.map(({ call }) => call));
  const notReads = new Set(
    tools.filter((tool) => tool.effect !== "read" || tool.action || tool.question).map(({ name }) => name),
  );
  const inputs = new Map<string, string>();
  const reads: KnownResult[] = [];
  for (const { content } of itemsOf(history)) {
    for (const part of content) {
      if (part.type === "call") inputs.set(part.id, part.arguments);
      if (part.type !== "result" || part.isError || written.has(part.callId) || notReads.has(part.name)) continue;
      const [input, text] = [parseJson(inputs.get(part.callId) ?? "") ?? null, textOf(part.content)];
      if (!isPendingText(text)) reads.push({ tool: part.name, input, text, isRead: true });
    }
  }
  return [
    ...done.map(({ tool, input, result }) => ({ tool, input: parseJson(input) ?? input, text: result, isRead: false })),
    ...reads,
    ...structuredClone(innerReads),
  ];
}
