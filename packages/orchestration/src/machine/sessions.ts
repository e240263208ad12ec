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
  on: {
    // The user of the first run owns the session. A fork's first run is its second event.
    "run.queued": (state, { user }) =>
      user && state.seq === (state.origin === "fork" ? 1 : 0) ? { ...state, owner: user.id } : state,
  },
};

/** A call that may have happened must still not be made again, and each model's window is still what it was. */
function cleared(state: UnknownOutcomeState & WindowState): UnknownOutcomeState & WindowState {
  const { seq, scope, owner, origin, unknownOutcomes, interrupts, windows } = state;
  return { ...emptySession, seq, scope, owner, origin, unknownOutcomes, interrupts, windows };
}
