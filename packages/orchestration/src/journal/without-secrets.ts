import { BelayError, isRecord, type Secrets } from "@agent/contracts";

// A secret is redacted wherever content is stored. What is looked up again later must never change on its way into the
// journal. So Belay's own words are kept, and a name that holds a secret is refused before it is used.

/** Fields whose text is one of Belay's words or ids, or a name that has been checked with `secretInName`. */
const exactFields = new Set([
  ...["type", "kind", "role", "status", "effect", "class", "mark", "hook", "finish", "method", "verb", "mediaType"],
  ...["id", "run", "runId", "rootRunId", "parent", "session", "scope", "call", "callId", "interrupt", "traceId"],
  ...["manifest", "artifact", "fingerprint", "identity", "inputHash", "expiresAt"],
]);

/** Fields that hold JSON of the user's own shape, in which no key or word is Belay's. */
const freeFields = new Set([
  ...["input", "asked", "task", "data", "attributes", "value", "output", "route"],
  ...["schema", "inputSchema", "extraParams"],
]);

/**
 * A copy of an event or a manifest with its secrets redacted. A secret can be an ordinary word, such as "finished" or
 * "approval", and the record still keeps its meaning.
 */
export function withoutSecrets<Stored extends object>(record: Stored, secrets: Secrets): Stored {
  const fields = (object: object, isTop: boolean): object =>
    Object.fromEntries(
      Object.entries(object).map(([key, value]) => [
        /^[a-z]+$/i.test(key) ? key : secrets.scrub(key),
        field(key, value, isTop),
      ]),
    );
  const field = (key: string, value: unknown, isTop: boolean): unknown => {
    // An event's own `input` is a list of messages, and its own `reason` is one of a few words.
    if (freeFields.has(key) && !(isTop && key === "input")) return secrets.scrub(value);
    if (Array.isArray(value)) return value.map((item) => field(key, item, isTop));
    if (isRecord(value)) return fields(value, false);
    const isWord = (key === "code" || (isTop && key === "reason")) && /^[a-z_-]+$/.test(String(value));
    return isWord || exactFields.has(key) ? value : secrets.scrub(value);
  };
  return fields(record, true) as Stored;
}

/**
 * The error for the first of these names that holds a secret, if any does. `kinds` gives the names under what they are
 * called in the message.
 */
export function secretInName(
  secrets: Secrets,
  kinds: Record<string, string | readonly string[] | undefined>,
): BelayError | undefined {
  for (const [kind, names = []] of Object.entries(kinds)) {
    const name = [names].flat().find((one) => secrets.foundIn(one));
    if (name === undefined) continue;
    const message = `The ${kind} "${secrets.scrub(name)}" holds a configured secret, which cannot be stored. Choose one without it, or change the secret.`;
    return new BelayError("secret_in_name", message);
  }
  return undefined;
}
