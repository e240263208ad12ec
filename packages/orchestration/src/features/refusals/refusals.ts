import { estimateMessages, type Message, type RunError } from "@agent/contracts";
import { readyToSend } from "../../core/conversation.ts";
import type { NewEvent } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { itemsOf } from "../../core/history.ts";
import { type Run, type SessionState, withRun } from "../../core/state.ts";
import { type BudgetRun, promptTokensOf, requestTokens } from "../budget/budget.ts";
import type { CompactionEvents, CompactionRun } from "../compaction/compaction.ts";
import { inSession, withOmissions } from "./omit.ts";
import { attachmentBudgetCode, type Place, withNotesAt } from "./pieces.ts";
import { endsIfAccepted, isProbe, narrowed, placesLeftOut, type Search } from "./search.ts";

// A piece of the history that a vendor refuses would fail every later request. So a run that is refused searches for
// the piece, and a note takes its place. The history changes only once a request without the piece has been accepted,
// so a refusal with any other cause costs nothing. A search that does not fit in one run's limits goes on in the next.

export type RefusalEvents = {
  /** The run's next attempt leaves out what this search says. */
  "request.reduced": { search: Search };
  /** Notes take the place of these pieces for good. `code` is the error's, and `pieces` describes each for readers. */
  "context.omitted": { code: string; places: Place[]; pieces: string[] };
};

export type RefusalEvent = NewEvent<RefusalEvents>;

/** `lastError` is that of the last attempt at this step. */
type SearchingRun = CompactionRun & BudgetRun & { search?: Search; lastError?: RunError };

/**
 * How an agent's run last failed, until that agent or a top-level one gets a reply. If a limit stopped the run while
 * it dealt with a model's error, `error` is the model's.
 */
export type LastFailure = Readonly<{
  agent: string;
  isTopLevel: boolean;
  error: RunError;
  isFromModel: boolean;
  /** A limit stopped the run, and would stop the next one's retries too. */
  hadNoRoom: boolean;
}>;

export type RefusalState = SessionState & {
  lastFailure?: LastFailure;
  /** The searches that runs have left unfinished, by `searchKey`. `stoppedRun` is set if a limit stopped one. */
  openSearches?: Readonly<Record<string, { search: Search; stoppedRun?: string } | undefined>>;
};

export const refusals: Feature<RefusalEvents, CompactionEvents> = {
  events: {
    "request.reduced": {
      required: ["search"],
      apply(state, run: SearchingRun, { search }) {
        // A reduced request is another request, with retries of its own. One that may only meet an outage gets none.
        const failed = search.isDoubtful && search.trying ? run.model.failed : 0;
        const next = withRun(state, run, { overflow: undefined, model: { ...run.model, failed } });
        return withSearch(withoutOpenSearch(next, run), run, search);
      },
      note: ({ search }) =>
        search.usesReply && `left out of one request (${search.error.code}): ${placesLeftOut(search).length} piece(s)`,
    },
    "context.omitted": {
      required: ["code", "places", "pieces"],
      apply(state, run, { code, places }) {
        const next = withoutSearch(state, run);
        // The budget is applied just before a request, so its places may be in results that the history has yet to take.
        return withOmissions(code === attachmentBudgetCode ? readyToSend(next, run) : next, places, code);
      },
      toPublic: ({ type, code, pieces }) => ({ type, data: { code, pieces } }),
      note: ({ code, pieces }) => `left out of later requests (${code}): ${[...new Set(pieces)].join("; ")}`,
    },
  },
  on: {
    "model.replied"(state: RefusalState, run: SearchingRun): RefusalState {
      if (run.kind.type !== "agent") return state;
      const { lastFailure } = state;
      const search = run.search && !endsIfAccepted(run.search) ? narrowed(run.search, "accepted") : undefined;
      const next = withoutOpenSearch(run.lastError ? withRun(state, run, { lastError: undefined }) : state, run);
      const searched = search ? withSearch(next, run, search) : withoutSearch(next, run);
      const isOver = lastFailure && (!run.parent || run.agent === lastFailure.agent);
      return isOver ? { ...searched, lastFailure: undefined } : searched;
    },
    "model.failed"(state, run: SearchingRun, { error: { code, message }, learnt, fallback }) {
      const next = code === "cancelled" ? state : withRun(state, run, { lastError: { code, message } });
      // What a search has found holds only for one model and one history.
      return learnt || fallback ? withoutSearch(next, run) : next;
    },
    "context.compacted": (state: RefusalState, run): RefusalState =>
      state.openSearches && !run.parent ? { ...state, openSearches: undefined } : state,
    "run.continued": (state, run, _event, before) =>
      before.state.conversation.speaker === run.id ? state : withoutSearch(state, run),
    "run.stopping"(state, run: SearchingRun, { ending, suspended }): RefusalState {
      if (ending.status !== "failed" || run.kind.type !== "agent") return withoutSearch(state, run);
      const isAtLimit = ending.error.code === "budget_exceeded";
      const next = withoutSearch(isAtLimit ? withOpenSearch(state, run, run.id) : state, run);
      const cause = isAtLimit ? (run.search?.error ?? run.lastError) : undefined;
      if (suspended && !cause) return next;
      const error = cause ?? ending.error;
      // A run that was stopped in a later step may only have had too little left to reach its fallback.
      const hadNoRoom = isAtLimit && (run.steps === 0 || run.config?.models.length === 1);
      const isFromModel = error.code === run.lastError?.code;
      return { ...next, lastFailure: { agent: run.agent, isTopLevel: !run.parent, error, isFromModel, hadNoRoom } };
    },
    "run.finished": (state, run) => withOpenSearch(state, run),
  },
};

/** Top-level runs share a conversation, and so a search. A child's search goes on in the next child of its agent. */
export function searchKey({ agent, parent }: Run): string {
  return parent ? `child ${agent}` : "session";
}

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

/** An estimate of how much smaller the run's request is without these places. In doubt, it is on the low side. */
export function tokensSaved(state: SessionState, run: SearchingRun, places: readonly Place[]): number {
  const messages = itemsOf(readyToSend(state, run).conversation.history);
  const kept = estimateMessages(withNotesAt(messages, places));
  // The size of the whole may rest on a vendor's count, which can be far below the estimate.
  const whole = requestTokens(state, run) + (run.savedTokens ?? 0) - promptTokensOf(run);
  return Math.min(estimateMessages(messages) - kept, Math.max(0, whole - kept));
}

function withSearch(state: SessionState, run: SearchingRun, search: Search): SessionState {
  return withRun(state, run, { search, savedTokens: tokensSaved(state, run, placesLeftOut(search)) });
}

function withoutSearch(state: SessionState, run: SearchingRun): SessionState {
  return run.search ? withRun(state, run, { search: undefined, savedTokens: undefined }) : state;
}

/** Keeps the run's unfinished search for the next run, as far as it is about the session's own conversation. */
function withOpenSearch(state: RefusalState, run: SearchingRun, stoppedRun?: string): RefusalState {
  const own = run.search;
  if (!own) return state;
  const [refused, suspects] = [inSession(state, own.refused), inSession(state, own.suspects)];
  const search = suspects.length === own.suspects.length ? own : { ...own, span: 0, restores: suspects.length };
  const open = { search: { ...search, refused, suspects }, stoppedRun };
  return { ...state, openSearches: { ...state.openSearches, [searchKey(run)]: open } };
}

function withoutOpenSearch(state: RefusalState, run: Run): RefusalState {
  const { openSearches } = state;
  const key = searchKey(run);
  return openSearches?.[key] ? { ...state, openSearches: { ...openSearches, [key]: undefined } } : state;
}
