import { type Attachment, parseJson, type RunEvent, type Store, textPart, yieldIfDue } from "@agent/contracts";
import { BytesInFlight } from "./in-flight.ts";
import { lostNote, unlistedNote } from "./note.ts";
import {
  type AttachmentBytes,
  attachmentKey,
  isReference,
  mapAttachments,
  type Reference,
  referencesIn,
  withReferences,
} from "./references.ts";

// Putting the bytes back in the place of references.

/** The session that holds some references. */
export type Holder = { session: string; scope?: string };

/** The most base64 in a list, or in a session's messages as a server gives them. */
export const mostBytesInAnswer = 30_000_000;

/** Readers take turns. If all loaded side by side, all would hold their bytes until the last had finished. */
const readers = new BytesInFlight(() => mostBytesInAnswer);

/**
 * Some events, messages, interrupts or a request with the bytes of their attachments, for a reader. One whose bytes are lost becomes a
 * note. So do the older ones, once the newer come to `mostBytes`. A value with no references is returned as it is.
 */
export async function withBytes<Value>(
  store: Store,
  holder: Holder,
  value: Value,
  mostBytes = Infinity,
): Promise<Value> {
  const references = referencesIn(value);
  if (references.length === 0) return value;
  const wanted = new Set<Reference>();
  let total = 0;
  for (const reference of references.reverse()) {
    total += reference.stored.length;
    if (total <= mostBytes) wanted.add(reference);
  }
  const listed = mapAttachments(value, (part) =>
    isReference(part) && !wanted.has(part) ? textPart(unlistedNote(part)) : part,
  );
  return readers.holding(sizeOf([...wanted]), holder.scope, undefined, () => withAllBytes(store, holder, listed));
}

/** Like `withBytes`, with no limit and no wait, for a caller that has made room for the bytes. */
export async function withAllBytes<Value>(store: Store, holder: Holder, value: Value): Promise<Value> {
  const loaded = await load(store, holder, referencesIn(value));
  return mapAttachments(value, (part) => {
    if (!isReference(part)) return part;
    const data = loaded.get(part.stored.hash);
    return data === undefined ? textPart(lostNote(part)) : withData(part, data);
  });
}

/** Like `withBytes` for a page of a list, whose first items get the bytes that one answer may hold. */
export async function pageWithBytes<Item>(
  store: Store,
  items: readonly Item[],
  holderOf: (item: Item, at: number) => Holder,
): Promise<Item[]> {
  const page: Item[] = [];
  let room = mostBytesInAnswer;
  for (const [at, item] of items.entries()) {
    const size = sizeOf(referencesIn(item));
    page.push(size === 0 ? item : await withBytes(store, holderOf(item, at), item, room));
    room -= size;
  }
  return page;
}

/** Whether a public event must be given the bytes of its attachments before a reader has it. */
export function needsBytes({ type, data }: RunEvent): boolean {
  return (type === "run.queued" || type === "interrupt.opened") && referencesIn(data).length > 0;
}

export async function eventWithBytes(store: Store, holder: Holder, event: RunEvent): Promise<RunEvent> {
  return { ...event, data: await withBytes(store, holder, event.data) } as RunEvent;
}

/** The value with the mark that redaction leaves of an attachment's bytes, which therefore need not be loaded. */
export function withRedactedBytes<Value>(value: Value): Value {
  return mapAttachments(value, (part) => (isReference(part) ? withData(part, "[redacted]") : part));
}

/** The length of the base64 that these references stand for. */
export function sizeOf(references: readonly Reference[]): number {
  return references.reduce((sum, { stored }) => sum + stored.length, 0);
}

/** The fields keep the order of a normalised attachment, since a request that was approved is known by its hash. */
function withData({ stored: _, type, mediaType, ...rest }: Reference, data: string): Attachment {
  return { type, mediaType, data, ...rest } as Attachment;
}

/** The base64 of each reference that the store has. */
async function load(store: Store, { session, scope }: Holder, wanted: readonly Reference[]): Promise<AttachmentBytes> {
  const loaded: AttachmentBytes = new Map();
  let inline: { seq: number; bytes: AttachmentBytes } | undefined;
  for (const { hash, length, seq } of wanted.map(({ stored }) => stored)) {
    if (loaded.has(hash)) continue;
    await yieldIfDue();
    if (seq !== undefined && seq !== inline?.seq) inline = { seq, bytes: await inlineBytes(store, session, seq) };
    const text = seq === undefined ? await store.blob(attachmentKey(scope, hash)) : inline?.bytes.get(hash);
    // Node keeps a long string that it makes of a buffer outside the heap, so what callers hold on to does not fill it.
    if (text?.length === length) loaded.set(hash, Buffer.from(text, "latin1").toString("latin1"));
  }
  await yieldIfDue();
  return loaded;
}

/** The attachments that an earlier release stored inside this event. */
async function inlineBytes(store: Store, session: string, seq: number): Promise<AttachmentBytes> {
  const [text = ""] = await store.read(session, seq - 1, 1);
  const bytes: AttachmentBytes = new Map();
  withReferences(parseJson(text), bytes);
  return bytes;
}
