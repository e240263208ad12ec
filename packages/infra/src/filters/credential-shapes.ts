import type { TextFilter } from "@agent/contracts";
import { redacted } from "../secrets/known-secrets.ts";
import { patternFilter, startsOf } from "./pattern-filter.ts";

// These patterns match less than those that redact logs, because this filter changes what users read. A token counts
// only if it starts with a known vendor's prefix.

/** Sixteen characters in a row that are neither a word, as in sk-internationalization, nor an order's number or code. */
const mixed = String.raw`(?![A-Za-z][a-z]{15}|[A-Z\d]{16}|[A-Za-z]\d{15}|\d{15}[A-Za-z])[A-Za-z\d]{16}`;
const random = String.raw`(?=[\w-]{0,200}?${mixed})[\w-]{20,400}`;

const tails: [prefixes: string[], tail: string][] = [
  [["sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "gsk_", "xai-", "tvly-", "github_pat_"], random],
  // GitLab's tokens are too short to be sure of holding sixteen mixed characters in a row.
  [["glpat-"], String.raw`[\w-]{20,400}`],
  [["xoxb-", "xoxp-", "xoxa-", "xapp-"], random],
  [["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "hf_", "npm_"], "[A-Za-z0-9]{30,400}"],
  [["AKIA"], String.raw`[0-9A-Z]{16}(?![A-Za-z\d-])`],
  // AWS's temporary key ids are in base 32, unlike ASIAPACIFICLOGISTICS or ASIA2024000000000017.
  [["ASIA"], String.raw`(?![A-Z]{16})[2-7A-Z]{16}(?![A-Za-z\d-])`],
  [["AIza"], String.raw`[\w-]{35,400}`],
  [["eyJ"], String.raw`[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{8,2000}`],
];
const prefixes = tails.flatMap(([some]) => some);
const tokens = tails.map(([some, tail]) => `(?:${some.join("|")})${tail}`).join("|");

const keyStart = "-----BEGIN ";
const keyKind = "[A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----";
/**
 * A line break inside a private key, also as written in JSON text, in a Markdown quotation or between quoted strings.
 */
const lineBreak = String.raw`(?:\\[rn]|\\(?![rn])|[\s>"]){1,40}`;
const keyHeader = String.raw`${lineBreak}(?:Proc-Type|DEK-Info|Version|Comment): [ -\[\]-~]{1,200}(?=[\r\n\\])`;
const privateKey = String.raw`${keyStart}${keyKind}(?:${keyHeader}){0,4}(?:${lineBreak}[A-Za-z0-9+/=]{20,8000}){1,200}(?:[\s\\>"A-Za-z0-9+/=]{0,60}-----END ${keyKind})?`;

const keySoFar = String.raw`(?:${keyHeader}){0,4}[-\s\\>"A-Za-z0-9+/=]{0,20000}(?::[ -~]{0,201})?`;

/**
 * Where a token can start: not inside a word, but after an escape such as JSON's newline, or after an underscore that
 * opens Markdown emphasis.
 */
const boundary = String.raw`(?:(?<![\w-])|(?<=\\[nt]|(?<![\w-])__?))`;

/** Replaces what can only be a credential, configured or not: a known vendor's key, a signed token, a private key. */
export const credentialShapes: TextFilter = patternFilter({
  pattern: new RegExp(`${boundary}(?:${tokens})|${privateKey}`),
  unfinished: new RegExp(
    String.raw`(?:${boundary}(?:(?:${prefixes.join("|")})[\w.-]{0,12100}|${startsOf(prefixes)})|${startsOf([keyStart])}|${keyStart}(?:[A-Z ]{0,48}-{0,4}|${keyKind}${keySoFar}))$`,
  ),
  replace: () => redacted,
});
