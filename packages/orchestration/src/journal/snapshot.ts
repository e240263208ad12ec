import type { Snapshot } from "@agent/contracts";
import { historyOf, itemsOf } from "../core/history.ts";
import { type SessionState, withConversation } from "../core/state.ts";
import { formatVersion } from "./codec.ts";

/** Raise the second number whenever the state's shape, the kinds of event or what `apply` does with one change. */
const version = `${formatVersion}.11`;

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
 * A snapshot costs as much as the history is long, so within a run the gap grows with it and the total stays linear.
 * A session that has just been loaded is likely to be loaded for its next turn too, and gets one much sooner.
 * So does one that has just been compacted, when a snapshot is at its smallest.
 */
export function needsSnapshot(state: SessionState, lastSeq: number, isGoodTime: boolean): boolean {
  return state.seq - lastSeq >= (isGoodTime ? 64 : Math.max(2000, state.conversation.history.length / 2));
}
