import { isRecord } from "@agent/contracts";
import { redacted } from "./known-secrets.ts";

/** How the name of a field that holds a credential ends. */
export const secretName =
  "(?:passwords?|passwd|passphrase|secrets?|token|api[-_]?keys?|authorization|cookies?|credentials?|(?:private|secret|access)[-_]?key)";
export const secretField = new RegExp(`${secretName}$`, "i");

const secretShapes = [
  /\b(?:sk|pk|rk)[-_][\w-]{16,}/g,
  /\b(?:gh[pousr]_|github_pat_|hf_|gsk_|xox[abprs]-|AIza)[\w-]{16,}/g,
  /\bAKIA[0-9A-Z]{16}\b/g,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/g,
  /(?<=\bBearer )[\w.~+/=-]{8,}/gi,
  /(?<=:\/\/[^\s:/@]{1,100}:)[^\s/@]{1,200}(?=@)/g,
];

/** For logs: a copy in which fields that are named like credentials, and text that looks like one, are replaced. */
export function redact(value: unknown): unknown {
  if (typeof value === "string") return withoutTokens(value);
  if (Array.isArray(value)) return value.map(redact);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, secretField.test(key) ? redacted : redact(item)]),
  );
}

export function withoutTokens(text: string): string {
  return secretShapes.reduce((rest, shape) => rest.replace(shape, redacted), text);
}
