import type { Feature } from "../core/feature.ts";
import { emptySession } from "../core/state.ts";
import type { WindowState } from "../features/compaction/compaction.ts";
import type { UnknownOutcomeState } from "../features/unknown-outcomes/state.ts";

// The events that are about a whole session. Their `run` is empty.

export type SessionEvents = {
  /** The conversation starts afresh. */
  "session.cleared": object;
  /** The last event of a session that came from a recording. */
  "session.imported": object;
};

export const sessions: Feature<SessionEvents> = {
  events: {
    "session.cleared": { required: [], applyToSession: cleared },
    "session.imported": { required: [], applyToSession: (state) => ({ ...state, origin: "imported" }) },
  },
};

/** A call that may have happened must still not be made again, and each model's window is still what it was. */
function cleared(state: UnknownOutcomeState & WindowState): UnknownOutcomeState & WindowState {
  const { seq, scope, origin, unknownOutcomes, interrupts, windows } = state;
  return { ...emptySession, seq, scope, origin, unknownOutcomes, interrupts, windows };
}
