import { hash } from "node:crypto";
import { type Attachment, type ContentPart, isRecord, type Message, parseJson } from "@agent/contracts";

// The bytes of an image or a file are stored once, as a blob. Events and the state hold a reference in their place,
// which users' code never sees: whatever hands a part out loads its bytes first.

/**
 * An attachment without its `data`. `hash` and `length` are those of the base64. With `seq`, the bytes are not in a blob
 * but in that event of the session, where an earlier release put them.
 */
export type Reference = Attachment & { stored: { hash: string; length: number; seq?: number } };

/** Shorter base64 stays in its event, since a blob and a reference would save little. */
const shortestBlob = 1_000;

/**
 * The fields of an event, a request or an interrupt that lead to its parts. No other is searched, so a value that only
 * looks like an attachment, such as a run's data or a call's arguments, is kept as it was given.
 */
const paths = new Set([
  ...["content", "message", "messages", "result", "finding", "change", "trimmed"],
  ...["conversation", "history", "queued", "fork", "goal", "held", "interrupt", "interrupts"],
]);

function leadsToParts(holder: Record<string, unknown>, key: string): boolean {
  if (key !== "input") return paths.has(key);
  // `input` is also the name of a call's arguments, and of an answer that a guard holds back.
  const { input, tool, hook } = holder;
  const isMessages = Array.isArray(input) && isRecord(input[0]) && "role" in input[0];
  return isMessages && tool === undefined && hook !== "afterModel" && hook !== "onOutput";
}

/** The value with each attachment changed. Whatever holds no changed attachment stays the same object. */
export function mapAttachments<Value>(value: Value, change: (part: Attachment) => ContentPart): Value {
  if (Array.isArray(value)) {
    const items = value.map((item) => mapAttachments(item, change));
    return items.some((item, at) => item !== value[at]) ? (items as Value) : value;
  }
  if (!isRecord(value)) return value;
  if (isAttachment(value)) return change(value) as Value;
  let next = value;
  for (const key in value) {
    if (typeof value[key] !== "object" || !leadsToParts(value, key)) continue;
    const inner = mapAttachments(value[key], change);
    if (inner !== value[key]) next = { ...next, [key]: inner };
  }
  return next;
}

function isAttachment(value: Record<string, unknown>): value is Attachment {
  return value.type === "image" || value.type === "file";
}

export function isReference(part: Attachment & { stored?: unknown }): part is Reference {
  const { stored } = part;
  return isRecord(stored) && typeof stored.hash === "string" && Number.isSafeInteger(stored.length);
}

/** The references in an event, a request or some messages, in order. */
export function referencesIn(value: unknown): Reference[] {
  const found: Reference[] = [];
  mapAttachments(value, (part) => {
    if (isReference(part)) found.push(part);
    return part;
  });
  return found;
}

/** The images and files in these messages, in order. It is quick enough to ask of the whole history at every step. */
export function attachmentsIn(messages: readonly Message[]): Attachment[] {
  const found: Attachment[] = [];
  for (const { content } of messages) {
    for (const part of content) {
      if (part.type === "image" || part.type === "file") found.push(part);
      else if (part.type === "result") for (const inner of part.content) if (inner.type !== "text") found.push(inner);
    }
  }
  return found;
}

/** The base64 that references stand for, by its hash. */
export type AttachmentBytes = Map<string, string>;

/** The event with references for its attachments. The bytes that are taken out are added to `taken`. */
export function withReferences<Event>(event: Event, taken: AttachmentBytes, seq?: number): Event {
  return mapAttachments(event, (part) => {
    const { data, ...rest } = part;
    if (!fitsBlob(data)) return part;
    const stored = { hash: hash("sha256", data, "base64url"), length: data.length, seq };
    taken.set(stored.hash, data);
    return { ...rest, stored } as Reference;
  });
}

/**
 * A stored event's text without the bytes that an earlier release put in it, so that a long journal of photos can be
 * read in little memory. Any other text is returned as it is.
 */
export function withoutInlineBytes(text: string, seq: number): string {
  if (text.length < shortestBlob || !text.includes('"mediaType":') || !text.includes('"data":"')) return text;
  const event = parseJson(text);
  const small = withReferences(event, new Map(), seq);
  return small === event ? text : JSON.stringify(small);
}

/** The blobs to store for these bytes, in a session of this scope. */
export function attachmentBlobs(scope: string | undefined, bytes: AttachmentBytes): { hash: string; text: string }[] {
  return Array.from(bytes, ([digest, text]) => ({ hash: attachmentKey(scope, digest), text }));
}

/** The key of an attachment's blob. The scope is part of it, so no reference leads to another scope's bytes. */
export function attachmentKey(scope: string | undefined, digest: string): string {
  return hash("sha256", JSON.stringify(["attachment", scope ?? null, digest]), "base64url");
}

/** Middleware can give a part any `data`. Only ASCII without NUL is sure to come back from every store unchanged. */
function fitsBlob(data: unknown): data is string {
  if (typeof data !== "string" || data.length < shortestBlob) return false;
  return Buffer.byteLength(data) === data.length && !data.includes("\0");
}
