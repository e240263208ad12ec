import type { Delta, DeltaFilter, ToolSpec } from "@agent/contracts";
import { callFilter } from "../text-calls/call-filter.ts";
import { type Label, labelPattern, labels, readSteps } from "./react-steps.ts";

const label = new RegExp(`^${labelPattern}(?=[^*\\s]|\\n)`, "i");
const maxLabelLength = 40;

/** The labels whose text is streamed, with the mode that each begins. */
const streamedLabels: Partial<Record<Label, "thought" | "answer">> = { thought: "thought", "final answer": "answer" };

/** Streams a Thought as reasoning and the Final Answer as text, without their labels. Actions are not shown. */
export function reactFilter(emit: (delta: Delta) => void, tools: readonly ToolSpec[]): DeltaFilter {
  let plain = callFilter(emit, tools);
  /** What is being streamed. In `waiting`, nothing more is shown until the whole reply has come and can be parsed. */
  let mode: "plain" | "thought" | "answer" | "waiting" = "plain";
  let all = "";
  let passed = 0;
  let held = "";
  let isLineStart = true;
  let hasCode = false;

  const pass = (text: string): void => {
    if (text === "") return;
    hasCode ||= /`|~/.test(text);
    if (mode === "thought") emit({ type: "reasoning", text });
    else plain.push({ type: "text", text });
    if (mode === "plain") passed += text.length;
  };

  function advance(): void {
    while (held !== "" && (mode === "plain" || mode === "thought")) {
      const found = isLineStart ? label.exec(held) : null;
      if (found) {
        const kind = found[1]?.toLowerCase() as Label;
        // After a code mark, a label may be inside code. Only parsing the whole reply can tell, so the filter waits.
        mode = hasCode ? "waiting" : (streamedLabels[kind] ?? "waiting");
        if (mode === "answer") plain = callFilter(emit, tools);
        held = held.slice(found[0].length);
        isLineStart = false;
        continue;
      }
      if (isLineStart && mayBecomeLabel(held)) return;
      const length = held.indexOf("\n") + 1 || held.length;
      isLineStart = held[length - 1] === "\n";
      pass(held.slice(0, length));
      held = held.slice(length);
    }
    if (mode === "answer") pass(held);
    held = "";
  }

  return {
    push({ text }) {
      all += text;
      held += text;
      advance();
    },
    end() {
      const steps = mode === "answer" ? undefined : readSteps(all);
      if (steps?.answer !== undefined) {
        plain = callFilter(emit, tools);
        plain.push({ type: "text", text: steps.answer });
      } else if (mode !== "answer" && !steps) plain.push({ type: "text", text: all.slice(passed) });
      else if (mode === "thought") pass(held);
      plain.end();
    },
  };
}

function mayBecomeLabel(line: string): boolean {
  if (line.length > maxLabelLength || line.includes("\n")) return false;
  const start = line.replace(/^[ #*]{0,3}/, "").toLowerCase();
  return labels.some(
    (known) =>
      known.startsWith(start) || (start.startsWith(known) && /^[ \d*:：\t\r]*$/.test(start.slice(known.length))),
  );
}
