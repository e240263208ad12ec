import type { TextStream } from "@agent/contracts";
import { escapeRegExp, patternFilter } from "./pattern-filter.ts";

/** A letter or digit of a script that puts spaces between its words. */
const letter = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}])[\p{L}\p{N}]`;
/** White space and the soft hyphen, which do not count towards the length of a phrase. */
const blank = String.raw`\s\u00ad`;
/** Characters that have several forms, any of which matches the others: apostrophes, quotes and hyphens. */
const alike = [/['‘’ʼ]/, /["“”]/, /[-\u2010-\u2013]/];

export type WordList = {
  find(text: string): string | undefined;
  findAll(text: string): { start: number; end: number }[];
  /** Passes text on as it arrives, and stops for good before the first listed word. */
  stream(emit: (text: string) => void): TextStream;
};

/** Finds the listed words and phrases in a text, as whole words and in any letter case. */
export function wordList(words: readonly string[]): WordList {
  const forms = [...new Set(words.flatMap((word) => ["NFC", "NFD"].map((form) => word.trim().normalize(form))))];
  const pattern = new RegExp(forms.map(sourceOf).join("|"), "iu");
  const everywhere = new RegExp(pattern, "giu");
  const longest = Math.max(...forms.map((word) => word.replace(/\s/g, "").length));
  const unfinished = new RegExp(`(?:[^${blank}][${blank}]*){1,${longest + 1}}$`, "u");
  return {
    find: (text) => pattern.exec(text)?.[0],
    findAll: (text) =>
      Array.from(text.matchAll(everywhere), ({ 0: word, index }) => ({ start: index, end: index + word.length })),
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

function sourceOf(phrase: string): string {
  const anyForm = (character: string): string =>
    alike.find((kind) => kind.test(character))?.source ?? escapeRegExp(character);
  const source = phrase
    .split(/\s+/)
    .map((word) => [...word].map(anyForm).join(String.raw`\u00ad?`))
    .join(String.raw`\s+`);
  const start = new RegExp(`^${letter}`, "u").test(phrase) ? String.raw`(?<!${letter}\u00ad?)` : "";
  const end = new RegExp(String.raw`${letter}\p{M}*$`, "u").test(phrase) ? String.raw`(?!\u00ad?${letter})` : "";
  return `${start}${source}${end}`;
}
