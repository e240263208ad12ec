import type { Snapshot } from "@agent/contracts";
import { historyOf, itemsOf } from "../core/history.ts";
import { type SessionState, withConversation } from "../core/state.ts";
import { formatVersion } from "./codec.ts";

/**
 * A snapshot of another version is ignored. Raise the second number after any change to the state's shape, to the types
 * of event, or to what `apply` does with one.
 */
const version = `${formatVersion}.14`;

export function toSnapshot(state: SessionState): Snapshot {
  // The history may share its array with a longer one, whose further items must not be stored.
  const own = withConversation(state, { history: historyOf(itemsOf(state.conversation.history)) });
  return { seq: state.seq, text: JSON.stringify({ version, state: own }) };
}

/** Undefined for a snapshot that cannot be used. It is only a cache, so the journal is folded instead. */
export function fromSnapshot({ seq, text }: Snapshot): SessionState | undefined {
  try {
    const stored = JSON.parse(text);
    return stored.version === version && stored.state.seq === seq ? stored.state : undefined;
  } catch {
    return undefined;
  }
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
