import type { TextFilter } from "@agent/contracts";
import { chained, patternFilter, type Rule } from "./pattern-filter.ts";

const local = String.raw`[\p{Script=Latin}\d_.%+-]`;
const label = String.raw`[\p{Script=Latin}\d-]{1,63}`;
/** The @ of an email address, plain or percent-encoded. */
const atSign = "(?:@|%40)";
/**
 * Spaces and dashes, for use inside a character class. They include the non-breaking ones, with which models keep a
 * number on one line.
 */
const [space, dash] = [String.raw` \u00a0\u2009\u202f`, String.raw`\-\u2010-\u2013`];
/**
 * A number must not be part of a longer one, or of an id such as ORD-2024. A lone underscore before it is Markdown's
 * emphasis, and is allowed.
 */
const before = String.raw`(?<![A-Za-z\d+]|[A-Za-z\d]_|\w[${dash}.])`;
const after = String.raw`(?!_?[A-Za-z\d]|[${dash}.]\d)`;
const numberSoFar = new RegExp(String.raw`[+(\d][\d${space}${dash}()._]{0,40}$`);

const rules = {
  email: {
    pattern: new RegExp(String.raw`(?<!${local})${local}{1,64}${atSign}(?:${label}\.){1,8}\p{Script=Latin}{2,24}`, "u"),
    unfinished: new RegExp(`(?<!${local})${local}{1,64}(?:${atSign}${local}{0,540}|%4?)?$`, "u"),
    replace: () => "[email]",
  },
  iban: {
    pattern: new RegExp(
      String.raw`(?<![A-Za-z\d])[A-Z]{2}\d{2}(?:[${space}]?[A-Z\d]{4}){2,7}(?:[${space}]?[A-Z\d]{1,3})?(?![A-Za-z\d])`,
    ),
    unfinished: new RegExp(String.raw`(?<![A-Za-z\d])[A-Z](?:[A-Z](?:\d[A-Z\d${space}]{0,45})?)?$`),
    replace(match) {
      const plain = match.replace(/\s/g, " ");
      // A word after the IBAN, such as EUR, matches as one more group, so shorter matches are tried too.
      for (let end = match.length; end >= 15; end = plain.lastIndexOf(" ", end - 1)) {
        if (isIban(plain.slice(0, end).replaceAll(" ", ""))) return `[iban]${match.slice(end)}`;
      }
      return match;
    },
  },
  card: {
    pattern: new RegExp(
      String.raw`${before}(?:[2-6]\d{3}(?:[${space}${dash}]?\d{4}){3}|3\d{3}[${space}${dash}]?\d{6}[${space}${dash}]?\d{4,5})${after}`,
    ),
    unfinished: numberSoFar,
    replace: (match) => (passesLuhn(match.replace(/\D/g, "")) ? "[card]" : match),
  },
  ssn: {
    pattern: new RegExp(String.raw`${before}(?!000|666|9)\d{3}[${dash}]\d{2}[${dash}]\d{4}${after}`),
    unfinished: numberSoFar,
    replace: () => "[ssn]",
  },
  phone: {
    pattern: new RegExp(
      String.raw`${before}(?:\+[1-9](?:[${space}${dash}.()]{0,2}\d){7,14}|(?:1[${space}${dash}.])?(?:\([2-9]\d{2}\)[${space}]?|[2-9]\d{2}[${space}${dash}.])\d{3}[${space}${dash}.]\d{4})${after}`,
    ),
    unfinished: numberSoFar,
    replace: () => "[phone]",
  },
} satisfies Record<string, Rule>;

export type PersonalDataKind = keyof typeof rules;

export const personalDataKinds = Object.keys(rules) as PersonalDataKind[];

/**
 * Replaces personal data with the name of its kind, as in `[email]`. It finds only what has a fixed form, so not names
 * or postal addresses.
 */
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
