import type { Snapshot } from "@agent/contracts";
import { historyOf, messagesOf } from "../machine/history.ts";
import type { SessionState } from "../machine/state.ts";
import { formatVersion } from "./codec.ts";

/** Raise the second number whenever the state's shape, the kinds of event or what `apply` does with one change. */
const version = `${formatVersion}.10`;

export function toSnapshot(state: SessionState): Snapshot {
  return { seq: state.seq, text: JSON.stringify({ version, state: { ...state, history: messagesOf(state.history) } }) };
}

/** Undefined for a snapshot that cannot be used. It is only a cache, so the journal is folded instead. */
export function fromSnapshot({ seq, text }: Snapshot): SessionState | undefined {
  try {
    const stored = JSON.parse(text);
    if (stored.version !== version || stored.state.seq !== seq) return undefined;
    return { ...stored.state, history: historyOf(stored.state.history) };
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
  return state.seq - lastSeq >= (isGoodTime ? 64 : Math.max(2000, state.history.length / 2));
}
