import type { TextFilter } from "@agent/contracts";
import { chained, patternFilter, type Rule } from "./pattern-filter.ts";

const local = String.raw`[\p{Script=Latin}\d_.%+-]`;
const label = String.raw`[\p{Script=Latin}\d-]{1,63}`;
/** Not within a longer number, or an id such as ORD-2024. */
const [before, after] = [String.raw`(?<![\w+]|\w[-.])`, String.raw`(?!\w|[-.]\d)`];
const numberSoFar = /[+(\d][\d ().-]{0,40}$/;

const rules = {
  email: {
    pattern: new RegExp(String.raw`(?<!${local})${local}{1,64}@(?:${label}\.){1,8}\p{Script=Latin}{2,24}`, "u"),
    unfinished: new RegExp(`(?<!${local})${local}{1,64}(?:@${local}{0,540})?$`, "u"),
    replace: () => "[email]",
  },
  iban: {
    pattern: /(?<!\w)[A-Z]{2}\d{2}(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?(?!\w)/,
    unfinished: /(?<!\w)[A-Z](?:[A-Z](?:\d[A-Z\d ]{0,45})?)?$/,
    replace(match) {
      // A word after it, such as EUR, looks like one more group.
      for (let end = match.length; end >= 15; end = match.lastIndexOf(" ", end - 1)) {
        if (isIban(match.slice(0, end).replaceAll(" ", ""))) return `[iban]${match.slice(end)}`;
      }
      return match;
    },
  },
  card: {
    pattern: new RegExp(String.raw`${before}(?:[2-6]\d{3}(?:[ -]?\d{4}){3}|3\d{3}[ -]?\d{6}[ -]?\d{4,5})${after}`),
    unfinished: numberSoFar,
    replace: (match) => (passesLuhn(match.replace(/\D/g, "")) ? "[card]" : match),
  },
  ssn: {
    pattern: new RegExp(String.raw`${before}(?!000|666|9)\d{3}-\d{2}-\d{4}${after}`),
    unfinished: numberSoFar,
    replace: () => "[ssn]",
  },
  phone: {
    pattern: new RegExp(
      String.raw`${before}(?:\+[1-9](?:[ .()-]{0,2}\d){7,14}|(?:1[ .-])?(?:\([2-9]\d{2}\) ?|[2-9]\d{2}[ .-])\d{3}[ .-]\d{4})${after}`,
    ),
    unfinished: numberSoFar,
    replace: () => "[phone]",
  },
} satisfies Record<string, Rule>;

export type PersonalDataKind = keyof typeof rules;

export const personalDataKinds = Object.keys(rules) as PersonalDataKind[];

/** Puts the kind's name in place of each. Only what has a fixed form is found: not names, and not postal addresses. */
export function personalDataFilter(kinds: readonly PersonalDataKind[]): TextFilter {
  return chained(personalDataKinds.filter((kind) => kinds.includes(kind)).map((kind) => patternFilter(rules[kind])));
}

function passesLuhn(digits: string): boolean {
  const values = [...digits].reverse().map((digit, at) => Number(digit) * (at % 2 === 1 ? 2 : 1));
  return values.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

function isIban(text: string): boolean {
  const digits = [...(text.slice(4) + text.slice(0, 4))].map((character) => Number.parseInt(character, 36)).join("");
  return text.length >= 15 && BigInt(digits) % 97n === 1n;
}
