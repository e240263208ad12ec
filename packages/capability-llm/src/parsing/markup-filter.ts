import type { Delta, DeltaFilter } from "@agent/contracts";
import { callTag, splitTaggedCalls } from "./tagged-calls.ts";
import { thinkEndTag, thinkTag } from "./think-block.ts";

/** Turns a live `<think>` block into reasoning deltas, and holds back what may be a call until the reply ends. */
export function markupFilter(emit: (delta: Delta) => void, hasTools: boolean): DeltaFilter {
  let mode: "opening" | "thinking" | "after-thinking" | "text" | "call" = "opening";
  let held = "";
  let shown = "";

  const show = (type: Delta["type"], length: number): void => {
    if (length === 0) return;
    const text = held.slice(0, length);
    held = held.slice(length);
    if (type === "text") shown += text;
    emit({ type, text });
  };

  const advance = (): void => {
    if (mode === "opening") {
      const start = held.trimStart();
      if (start.startsWith(thinkTag)) {
        held = start.slice(thinkTag.length);
        mode = "thinking";
      } else if (!thinkTag.startsWith(start)) mode = "text";
    }
    if (mode === "thinking") {
      show("reasoning", lengthBefore(held, thinkEndTag));
      if (!held.startsWith(thinkEndTag)) return;
      held = held.slice(thinkEndTag.length);
      mode = "after-thinking";
    }
    if (mode === "after-thinking") {
      held = held.trimStart();
      if (held !== "") mode = "text";
    }
    if (mode === "text") {
      show("text", hasTools ? lengthBefore(held, callTag) : held.length);
      if (held.startsWith(callTag)) mode = "call";
    }
  };

  return {
    push(delta) {
      if (delta.type === "reasoning") return emit(delta);
      held += delta.text;
      advance();
    },
    end() {
      if (mode === "thinking") show("reasoning", held.length);
      else show("text", mode === "call" ? splitTaggedCalls(shown + held).text.length - shown.length : held.length);
    },
  };
}

/** How much of `text` comes before `tag`, or before an ending that could grow into it. */
function lengthBefore(text: string, tag: string): number {
  for (let at = text.indexOf("<"); at !== -1; at = text.indexOf("<", at + 1)) {
    if (tag.startsWith(text.slice(at, at + tag.length))) return at;
  }
  return text.length;
}
