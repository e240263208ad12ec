import type { TextStream } from "@agent/contracts";
import { escapeRegExp, patternFilter } from "./pattern-filter.ts";

/** A letter or digit of a script that puts spaces between its words. */
const letter = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}])[\p{L}\p{N}]`;
const gap = String.raw`\s{1,4}`;

export type WordList = {
  find(text: string): string | undefined;
  /** Falls silent before the first of them. */
  stream(emit: (text: string) => void): TextStream;
};

/** Whole words and phrases, in any letter case. */
export function wordList(words: readonly string[]): WordList {
  const sources = words.map((word) => {
    const source = word.trim().split(/\s+/).map(escapeRegExp).join(gap);
    const start = new RegExp(`^${letter}`, "u").test(word.trim()) ? `(?<!${letter})` : "";
    return `${start}${source}${new RegExp(`${letter}$`, "u").test(word.trim()) ? `(?!${letter})` : ""}`;
  });
  const pattern = new RegExp(sources.join("|"), "iu");
  const longest = Math.max(...words.map((word) => word.trim().replace(/\s+/g, "    ").length));
  const unfinished = new RegExp(`[^]{1,${longest + 1}}$`, "u");
  return {
    find: (text) => pattern.exec(text)?.[0],
    stream(emit) {
      let isFound = false;
      const replace = (): string => {
        isFound = true;
        return "";
      };
      return patternFilter({ pattern, unfinished, replace }).stream((text) => isFound || emit(text));
    },
  };
}
