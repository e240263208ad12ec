import type { Delta, DeltaFilter, ToolSpec } from "@agent/contracts";
import { openingAt, openingMarks } from "./openings.ts";
import { splitTextCalls } from "./text-calls.ts";

/**
 * Streams text up to the first thing that may be a tool call. The rest is held until the reply ends, and is then shown
 * only if it was not a call.
 */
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
