import { createHash, type Hash } from "node:crypto";
import { isRecord, type Message, parseJson, type Snapshot, yieldIfDue } from "@agent/contracts";
import { historyOf, itemsOf } from "../core/history.ts";
import { type SessionState, withConversation } from "../core/state.ts";
import { formatVersion } from "./codec.ts";

/**
 * A snapshot of another version is ignored. Raise the second number after any change to the state's shape, to the types
 * of event, or to what `apply` does with one.
 */
const version = `${formatVersion}.19`;

// A snapshot is JSON in lines, so that a long one can be written and parsed a line at a time. The first line holds the
// state without its history, those after it hold the messages, and the last holds a digest of all the others.

const opening = `{"version":"${version}","state":`;
const beforeMessages = ',"messages":[';
const closing = (digest: Hash): string => `],"digest":"${digest.digest("base64url")}"}`;

/** A line of messages ends once it has this many characters. */
const lineLength = 256_000;

export async function toSnapshot(state: SessionState): Promise<Snapshot> {
  const lines: string[] = [];
  const digest = createHash("sha1");
  const write = (line: string): void => {
    lines.push(line);
    digest.update(line);
  };
  write(opening + JSON.stringify(withConversation(state, { history: historyOf([]) })) + beforeMessages);
  const messages = itemsOf(state.conversation.history);
  let line = "";
  for (const [at, message] of messages.entries()) {
    line += JSON.stringify(message) + (at < messages.length - 1 ? "," : "");
    if (line.length < lineLength) continue;
    write(line);
    line = "";
    await yieldIfDue();
  }
  write(line);
  return { seq: state.seq, text: [...lines, closing(digest)].join("\n") };
}

/** Undefined for a snapshot that is damaged or outdated. It is only a cache, so the journal is folded instead. */
export async function fromSnapshot({ seq, text }: Snapshot): Promise<SessionState | undefined> {
  if (typeof text !== "string" || !text.startsWith(opening)) return undefined;
  const [first = "", ...lines] = text.split("\n");
  const last = lines.pop();
  const digest = createHash("sha1").update(first);
  const messages: Message[] = [];
  for (const line of lines) {
    if (line.length >= lineLength) await yieldIfDue();
    digest.update(line);
    const parsed = parseJson(`[${line.endsWith(",") ? line.slice(0, -1) : line}]`);
    if (!Array.isArray(parsed)) return undefined;
    for (const message of parsed) messages.push(message as Message);
  }
  if (last !== closing(digest)) return undefined;
  const state = JSON.parse(first.slice(opening.length, -beforeMessages.length)) as SessionState;
  return state.seq === seq ? withConversation(state, { history: historyOf(messages) }) : undefined;
}

/** Whether the snapshot is a whole one of another version, which is unused but not damaged. */
export function isOutdated({ text }: Snapshot): boolean {
  if (typeof text !== "string" || text.startsWith(opening)) return false;
  const stored = parseJson(text);
  return isRecord(stored) && typeof stored.version === "string" && stored.version !== version && isRecord(stored.state);
}

/**
 * Whether it is time for a snapshot. Its cost grows with the history and with a flow's steps, so the gap between
 * snapshots grows too, and their total cost stays linear. The gap is much shorter at a good time: when the session has
 * just been loaded, since its next turn will probably load it again, or has just been compacted, since the snapshot is
 * then small.
 */
export function needsSnapshot(state: SessionState, lastSeq: number, isGoodTime: boolean): boolean {
  const gap = state.seq - lastSeq;
  if (isGoodTime) return gap >= 64;
  return gap >= 2000 && gap >= state.conversation.history.length / 2 && state.runs.every(({ steps }) => gap >= steps);
}
