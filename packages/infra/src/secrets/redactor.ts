import { isRecord, parseJson, type Recording, type Redactor, type Secrets } from "@agent/contracts";
import { credentialShapes } from "../filters/credential-shapes.ts";
import { personalDataFilter, personalDataKinds } from "../filters/personal-data.ts";
import { redacted } from "./known-secrets.ts";
import { secretField, withoutShapes } from "./redact.ts";

const marks = new RegExp(String.raw`\[(?:redacted|${personalDataKinds.join("|")})\]`);

/** A JSON field in text that does not parse: the start of a long result, or JSON with words around it. */
const quotedField = /("([\w-]{1,80})"\s{0,9}:\s{0,9})("(?:[^"\\\n]|\\.){0,4000}"?|\d+)/g;

function withoutSecretFields(text: string): string {
  return text.replace(quotedField, (whole, start: string, key: string) =>
    secretField.test(key) ? `${start}"${redacted}"` : whole,
  );
}

/** For recordings and traces, which must keep their shape: JSON held in a string stays JSON, and a schema stays a schema. */
export function redactor(level: Recording["redacted"], secrets: Secrets): Redactor {
  // Even the journal has no configured credential, so what is held against it must have none either.
  if (level === "nothing") return { redact: secrets.scrub, hasMarks: () => false };
  const personal = level === "credentials" ? undefined : personalDataFilter(personalDataKinds);

  function inText(text: string): string {
    const json = /^\s*[[{"]/.test(text) ? parseJson(text) : undefined;
    if (json !== undefined) {
      const clean = JSON.stringify(walk(json));
      return clean === JSON.stringify(json) ? secrets.scrub(text) : clean;
    }
    const clean = withoutSecretFields(withoutShapes(credentialShapes.clean(secrets.scrub(text))));
    return personal ? personal.clean(clean) : clean;
  }

  function walk(value: unknown): unknown {
    if (typeof value === "string") return inText(value);
    if (Array.isArray(value)) return value.map(walk);
    if (!isRecord(value)) return value;
    const isAttachment = (value.type === "image" || value.type === "file") && "mediaType" in value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => {
        // Nothing can be found in a picture, so it is either kept or taken out whole.
        if (isAttachment && key === "data" && item !== undefined) return [key, personal ? redacted : item];
        const isSecret = (typeof item === "string" || typeof item === "number") && secretField.test(key);
        return [inText(key), isSecret ? redacted : walk(item)];
      }),
    );
  }

  return {
    redact: <T>(value: T) => walk(value) as T,
    hasMarks: (value) => marks.test(JSON.stringify(value) ?? ""),
  };
}
