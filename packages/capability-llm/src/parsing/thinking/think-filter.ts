import type { Delta, DeltaFilter } from "@agent/contracts";
import { endsUnopenedBlock, thinkEndTag, thinkTags } from "./think-block.ts";

/**
 * Turns streamed blocks of reasoning into reasoning deltas, and passes the rest to a filter that `next` makes. A block
 * that was opened in the prompt is recognised only at its closing tag, so its content has already been streamed as
 * text.
 */
export function thinkFilter(emit: (delta: Delta) => void, next: () => DeltaFilter): DeltaFilter {
  let answer = next();
  /** In `unsure`, text is being passed on, but a closing tag may still show that it was reasoning. */
  let mode: "opening" | "thinking" | "unsure" | "text" = "opening";
  let hasThought = false;
  let closing: string = thinkEndTag;
  let held = "";
  let space = "";
  let passed = "";

  const take = (length: number): string => {
    const text = held.slice(0, length);
    held = held.slice(length);
    return text;
  };
  const pass = (text: string): void => {
    if (mode === "unsure") passed += text;
    if (text !== "") answer.push({ type: "text", text });
  };

  /** Returns whether the mode has changed, so that there may be more to do. */
  function advance(isEnd: boolean): boolean {
    switch (mode) {
      case "opening": {
        space += take(held.length - held.trimStart().length);
        const tags = thinkTags.find(([opening]) => held.startsWith(opening));
        if (tags) {
          take(tags[0].length);
          [mode, closing, hasThought] = ["thinking", tags[1], true];
        } else if (isEnd || !thinkTags.some(([opening]) => opening.startsWith(held))) {
          mode = hasThought ? "text" : "unsure";
          if (!hasThought) held = space + held;
        }
        return mode !== "opening";
      }
      case "thinking": {
        const text = take(isEnd && !held.includes(closing) ? held.length : lengthBefore(held, closing));
        if (text !== "") emit({ type: "reasoning", text });
        if (!held.startsWith(closing)) return false;
        take(closing.length);
        mode = "opening";
        return true;
      }
      case "unsure":
        pass(take(lengthBefore(held, thinkEndTag)));
        if (!isEnd && held.length <= thinkEndTag.length) return false;
        if (held.startsWith(thinkEndTag) && endsUnopenedBlock(passed + held, passed.length)) {
          take(thinkEndTag.length);
          // The old filter is dropped, because the text that it holds back was part of the reasoning.
          answer = next();
        }
        mode = "text";
        return true;
      case "text":
        pass(take(held.length));
        return false;
    }
  }

  return {
    push(delta) {
      if (delta.type === "reasoning") return emit(delta);
      held += delta.text;
      while (advance(false));
    },
    end() {
      while (advance(true));
      answer.end();
    },
  };
}

/** How much of `text` comes before `tag`, or before an ending that could grow into it. */
function lengthBefore(text: string, tag: string): number {
  const first = tag.charAt(0);
  for (let at = text.indexOf(first); at !== -1; at = text.indexOf(first, at + 1)) {
    if (tag.startsWith(text.slice(at, at + tag.length))) return at;
  }
  return text.length;
}
