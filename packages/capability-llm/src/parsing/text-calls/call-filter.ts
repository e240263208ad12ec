import type { Delta, DeltaFilter, ToolSpec } from "@agent/contracts";
import { openingAt, openingMarks } from "./openings.ts";
import { splitTextCalls } from "./text-calls.ts";

/** Passes text up to the first thing that may be a call. The rest waits for the reply's end, when that is known. */
export function callFilter(emit: (delta: Delta) => void, tools: readonly ToolSpec[]): DeltaFilter {
  if (tools.length === 0) return { push: emit, end() {} };
  let shown = "";
  let held = "";
  let isHolding = false;

  const show = (length: number): void => {
    if (length <= 0) return;
    const text = held.slice(0, length);
    shown += text;
    held = held.slice(length);
    emit({ type: "text", text });
  };

  return {
    push(delta) {
      held += delta.text;
      if (isHolding) return;
      const marks = openingMarks();
      for (let mark = marks.exec(held); mark; mark = marks.exec(held)) {
        const opening = openingAt(held, mark.index, tools);
        if (opening === "no") continue;
        isHolding = opening === "yes";
        return show(mark.index);
      }
      show(held.length);
    },
    end() {
      if (held !== "") show(splitTextCalls(shown + held, tools).text.length - shown.length);
    },
  };
}
