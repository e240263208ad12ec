import type { Message, RunError } from "@agent/contracts";
import type { NewEvent } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { itemsOf } from "../../core/history.ts";
import { type SessionState, withRun } from "../../core/state.ts";
import type { CompactionRun } from "../compaction/compaction.ts";
import { withOmissions } from "./omit.ts";
import { type Place, withNotesAt } from "./pieces.ts";
import { isProbe, placesLeftOut, type Search } from "./search.ts";

// A piece of the history that a vendor refuses would fail every later request. So a run that is refused searches for
// the piece, and a note takes its place. The history changes only once a request without the piece has been accepted,
// so a refusal with any other cause costs nothing.

export type RefusalEvents = {
  /** The run's next attempt leaves out what this search says. */
  "request.reduced": { search: Search };
  /** Notes take the place of these pieces for good. `code` is the error's, and `pieces` describes each for readers. */
  "context.omitted": { code: string; places: Place[]; pieces: string[] };
};

export type RefusalEvent = NewEvent<RefusalEvents>;

type SearchingRun = CompactionRun & { search?: Search };

/** How an agent's run last failed, until that agent or a top-level one gets a reply. */
export type LastFailure = Readonly<{ agent: string; isTopLevel: boolean; error: RunError }>;

export type RefusalState = SessionState & { lastFailure?: LastFailure };

export const refusals: Feature<RefusalEvents> = {
  events: {
    "request.reduced": {
      required: ["search"],
      apply(state, run: SearchingRun, { search }) {
        // A reduced request is another request, with retries of its own. One that may only meet an outage gets none.
        const failed = search.isDoubtful && search.trying ? run.model.failed : 0;
        return withRun(state, run, { search, overflow: undefined, model: { ...run.model, failed } });
      },
    },
    "context.omitted": {
      required: ["code", "places", "pieces"],
      apply: (state, run, { places }) => withOmissions(withoutSearch(state, run), places),
      toPublic: ({ type, code, pieces }) => ({ type, data: { code, pieces } }),
      note: ({ code, pieces }) => `left out of later requests (${code}): ${[...new Set(pieces)].join("; ")}`,
    },
  },
  on: {
    "model.replied"(state: RefusalState, run): RefusalState {
      const next = withoutSearch(state, run);
      const { lastFailure } = state;
      const isOver = lastFailure && run.kind.type === "agent" && (!run.parent || run.agent === lastFailure.agent);
      return isOver ? { ...next, lastFailure: undefined } : next;
    },
    // What a search has found holds only for one model and one history.
    "model.failed": (state, run, { learnt, fallback }) => (learnt || fallback ? withoutSearch(state, run) : state),
    "run.continued": (state, run, _event, before) =>
      before.state.conversation.speaker === run.id ? state : withoutSearch(state, run),
    "run.stopping"(state, run, { ending, suspended }): RefusalState {
      const next = withoutSearch(state, run);
      if (ending.status !== "failed" || suspended || run.kind.type !== "agent") return next;
      return { ...next, lastFailure: { agent: run.agent, isTopLevel: !run.parent, error: ending.error } };
    },
  },
};

export function searchOf({ search }: SearchingRun): Search | undefined {
  return search;
}

/** Whether the run's attempt is made only to see if it is accepted, so that nobody may be shown its reply. */
export function isProbing({ search }: SearchingRun): boolean {
  return search !== undefined && isProbe(search);
}

/** The messages of the run's next request: the history, without what its search leaves out. */
export function messagesToSend({ conversation }: SessionState, { search }: SearchingRun): Message[] {
  const messages = itemsOf(conversation.history);
  return search ? withNotesAt(messages, placesLeftOut(search)) : messages;
}

function withoutSearch(state: SessionState, run: SearchingRun): SessionState {
  return run.search ? withRun(state, run, { search: undefined }) : state;
}
