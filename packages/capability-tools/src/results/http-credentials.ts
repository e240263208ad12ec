import { isRecord } from "@agent/contracts";
import { knownSecrets, redacted, redactor, secretField } from "@agent/infra";

/** The fields in which HTTP clients keep headers and their own settings. */
const clientField = /header|^_*(auth|config|options|defaults|client|agent|request|req)$/i;
const headerLine = /^([\w-]+): .*/gm;

/**
 * A copy of the JSON of an HTTP client's objects, with no credentials in their headers and settings. Other fields are
 * kept whole, because a response's data may well have a field such as `nextPageToken`.
 */
export function withoutClientCredentials(json: unknown): unknown {
  if (Array.isArray(json)) return json.map(withoutClientCredentials);
  if (!isRecord(json)) return json;
  return mapFields(json, (key, field) => {
    if (!clientField.test(key)) return withoutClientCredentials(field);
    return isCredential(key) ? redacted : withoutCredentials(field);
  });
}

/** A copy with no credentials. Headers may be an object, pairs, a flat list of names and values, or raw text. */
export function withoutCredentials(json: unknown): unknown {
  return redactor("credentials", knownSecrets([])).redact(withoutHeaderValues(json));
}

function withoutHeaderValues(json: unknown): unknown {
  if (typeof json === "string")
    return json.replace(headerLine, (line, name) => (isCredential(name) ? `${name}: ${redacted}` : line));
  if (Array.isArray(json))
    return json.map((item, at) => (at % 2 === 1 && isCredential(json[at - 1]) ? redacted : withoutHeaderValues(item)));
  if (!isRecord(json)) return json;
  return mapFields(json, (key, field) => (isCredential(key) ? redacted : withoutHeaderValues(field)));
}

/** Among headers and a client's settings, a key or a signature is a credential too. */
function isCredential(name: unknown): boolean {
  return typeof name === "string" && (secretField.test(name) || /\b(key|auth|signature|jwt|pfx)$/i.test(name));
}

function mapFields(record: object, change: (key: string, field: unknown) => unknown): object {
  return Object.fromEntries(Object.entries(record).map(([key, field]) => [key, change(key, field)]));
}
