import type { TextFilter } from "@agent/contracts";
import { redacted } from "../secrets/known-secrets.ts";
import { patternFilter, startsOf } from "./pattern-filter.ts";

// Stricter than the shapes for logs, because this changes what users read. Only a vendor's own prefix counts.

/** A name such as sk-learn-style-estimators has no long run of letters and digits. */
const random = String.raw`(?=[\w-]{0,200}?[A-Za-z0-9]{16})[\w-]{20,400}`;

const tails: [prefixes: string[], tail: string][] = [
  [["sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "gsk_", "xai-", "tvly-", "glpat-", "github_pat_"], random],
  [["xoxb-", "xoxp-", "xoxa-", "xapp-"], random],
  [["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "hf_", "npm_"], "[A-Za-z0-9]{30,400}"],
  [["AKIA", "ASIA"], String.raw`[0-9A-Z]{16}(?![\w-])`],
  [["AIza"], String.raw`[\w-]{35,400}`],
  [["eyJ"], String.raw`[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{8,2000}`],
];
const prefixes = tails.flatMap(([some]) => some);
const tokens = tails.map(([some, tail]) => `(?:${some.join("|")})${tail}`).join("|");

const keyStart = "-----BEGIN ";
const keyKind = "[A-Z ]{0,30}PRIVATE KEY-----";
const privateKey = String.raw`${keyStart}${keyKind}(?:[\s\\]{1,40}[A-Za-z0-9+/=]{20,8000}){1,200}(?:[\s\\A-Za-z0-9+/=]{0,60}-----END ${keyKind})?`;

/** In JSON text, a line begins after the letter of its escape. */
const boundary = String.raw`(?:(?<![\w-])|(?<=\\[nt]))`;

/** Replaces what can only be a credential, configured or not: a known vendor's key, a signed token, a private key. */
export const credentialShapes: TextFilter = patternFilter({
  pattern: new RegExp(`${boundary}(?:${tokens})|${privateKey}`),
  unfinished: new RegExp(
    String.raw`(?:${boundary}(?:(?:${prefixes.join("|")})[\w.-]{0,12100}|${startsOf(prefixes)})|${startsOf([keyStart])}|${keyStart}[-\s\\A-Za-z0-9+/=]{0,20000})$`,
  ),
  replace: () => redacted,
});
