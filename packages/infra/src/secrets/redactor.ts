import { isRecord, parseJson, type Recording, type Redactor, type Secrets } from "@agent/contracts";
import { credentialShapes } from "../filters/credential-shapes.ts";
import { personalDataFilter, personalDataKinds } from "../filters/personal-data.ts";
import { redacted } from "./known-secrets.ts";
import { cleanEncoded } from "./percent-encoded.ts";
import { secretField, secretName, withoutTokens } from "./redact.ts";

const marks = new RegExp(String.raw`\[(?:redacted|${personalDataKinds.join("|")})\]`);

/** The JSON Schema keywords whose keys are names of properties. A schema under the name "password" is not a secret. */
const schemaMap = /^(properties|patternProperties|\$defs|definitions|dependentSchemas|dependentRequired)$/;

/**
 * A credential written as a setting: in a .env file or a query, as a line of YAML, or as an HTTP header. A colon that
 * is followed by several words is taken for prose.
 */
const settings = [
  new RegExp(
    String.raw`(${secretName}=)(?!\[redacted\])(?:"[^"\n]{1,4000}"|'[^'\n]{1,4000}'|[^\s&"'=][^\s&"']{0,4000})`,
    "gi",
  ),
  new RegExp(
    String.raw`(${secretName}:[ \t]{1,9})(?!\[redacted\])(?:"[^"\n]{1,4000}"|'[^'\n]{1,4000}'|\S{1,4000})(?=[ \t]{0,9}$)`,
    "gim",
  ),
  /(authorization:[ \t]{0,9}(?:basic|token) |cookie:[ \t]{1,9}(?=[\w.-]{1,80}=))[^\r\n"']{1,4000}/gi,
];

/** A JSON field in text that does not parse: the start of a long result, or JSON with words around it. */
const quotedField = new RegExp(
  String.raw`(${secretName}"\s{0,9}:\s{0,9})(?:"(?:[^"\\\n]|\\.){0,4000}"?|\d+|\[[^\]]{0,4000}\]?|\{[^}]{0,4000}\}?)`,
  "gi",
);

function withoutSecretFields(text: string): string {
  return settings.reduce(
    (rest, setting) => rest.replace(setting, `$1${redacted}`),
    text.replace(quotedField, `$1"${redacted}"`),
  );
}

/**
 * A redactor for recordings and traces. It keeps their shape: JSON held in a string stays JSON, and a schema stays a
 * schema.
 */
export function redactor(level: Recording["redacted"], secrets: Secrets): Redactor {
  // The journal never holds a configured credential, so a value that is compared with the journal must lose those even
  // at this level.
  if (level === "nothing") return { redact: secrets.scrub, hasMarks: () => false };
  const personal = level === "credentials" ? undefined : personalDataFilter(personalDataKinds);

  function inText(text: string): string {
    const json = /^\s*[[{"]/.test(text) ? parseJson(text) : undefined;
    if (json !== undefined) {
      const clean = JSON.stringify(walk(json));
      return clean === JSON.stringify(json) ? secrets.scrub(text) : clean;
    }
    return inPlainText(cleanEncoded(secrets.scrub(text), inPlainText));
  }

  function inPlainText(text: string): string {
    const clean = withoutSecretFields(withoutTokens(credentialShapes.clean(secrets.scrub(text))));
    return personal ? personal.clean(clean) : clean;
  }

  /** `holder` is the key that the value is under. */
  function walk(value: unknown, holder = "", isSecret = false): unknown {
    if (isSecret && isScalar(value)) return redacted;
    if (typeof value === "string") return inText(value);
    // A card number can also be a JSON number.
    if (Number.isInteger(value) && Number(value) >= 1e13 && personal?.clean(String(value)) === "[card]")
      return "[card]";
    if (Array.isArray(value)) return value.map((item) => walk(item, "", isSecret));
    if (!isRecord(value)) return value;
    const isAttachment = (value.type === "image" || value.type === "file") && "mediaType" in value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => {
        // An attachment's bytes cannot be searched, so they are kept whole, or removed whole if personal data is to go.
        if (isAttachment && key === "data" && item !== undefined) return [key, personal ? redacted : item];
        const isNamed = secretField.test(key) && (isScalar(item) || !schemaMap.test(holder));
        return [inText(key), walk(item, key, isSecret || isNamed)];
      }),
    );
  }

  return {
    redact: <T>(value: T) => walk(value) as T,
    hasMarks: (value) => marks.test(JSON.stringify(value) ?? ""),
  };
}

function isScalar(value: unknown): boolean {
  return typeof value === "string" || typeof value === "number";
}
