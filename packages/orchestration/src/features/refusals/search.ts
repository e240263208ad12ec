import type { RunError } from "@agent/contracts";
import { readyToSend } from "../../core/conversation.ts";
import { itemsOf } from "../../core/history.ts";
import type { Run, SessionState } from "../../core/state.ts";
import { statesGoal } from "../../core/wording.ts";
import { type Piece, type Place, piecesOf } from "./pieces.ts";

// A vendor's error seldom says what it refused, or even whether that was in the history. The only proof is that the
// same request is accepted without it. So a search first widens, leaving out one group of pieces after another until a
// request is accepted, and then narrows, putting pieces back by halves until only the refused ones are missing. A
// refusal can also pass by itself, so narrowing begins with the whole request, and blames a piece only when putting
// back just that piece is refused.

/** The groups of pieces that a search can try without. `nothing` repeats the request, in case the refusal was chance. */
export type Group =
  | "nothing"
  | "newAttachments"
  | "attachments"
  /** Also those of the run's own input. If that helps, the input is the cause, and the run fails. */
  | "ownAttachments"
  /** What earlier runs added after the last reply. */
  | "earlierInputs"
  /** All that was added after the last reply. */
  | "unanswered"
  | "everything";

/** How a search is to go. `groups` are tried in order. */
export type SearchPlan = Readonly<{
  error: RunError;
  groups: readonly Group[];
  /** The error may well be an outage. */
  isDoubtful?: true;
  /** A limit has stopped a run while it retried this error, so retries would leave no room for the search. */
  skipsRetries?: true;
  /** Compaction has already done what it can about an overflow. */
  isLastResort?: true;
}>;

/**
 * A search, as it stands for one attempt. That attempt leaves out `refused`, and all but the first `restores` of the
 * `suspects`. `groups` holds those that are still to be tried.
 */
export type Search = SearchPlan &
  Readonly<{
    /** The group that the attempt is without. Absent once an attempt has been accepted. */
    trying?: Group;
    refused: readonly Place[];
    suspects: readonly Place[];
    restores: number;
    /** The first so many suspects are known to hold a refused piece. Zero if none are. */
    span: number;
    attempts: number;
    /** The suspects are the whole history, or the error may be an outage, so no limit ends the search unconfirmed. */
    needsProof: boolean;
    /** The run's limits have no room to drop a reply, so this attempt's is used, and the search goes on afterwards. */
    usesReply?: true;
  }>;

/** After so many attempts at narrowing, the pieces that have not been cleared are all left out. */
const mostAttempts = 100;

export function placesLeftOut({ refused, suspects, restores }: Search): Place[] {
  return [...refused, ...suspects.slice(restores)];
}

/** Whether the attempt is made only to see if it is accepted. Its reply is then neither shown nor used. */
export function isProbe(search: Search): boolean {
  return search.trying === "ownAttachments" || (!search.usesReply && !endsIfAccepted(search));
}

export function endsIfAccepted(search: Search): boolean {
  return narrowed(search, "accepted").suspects.length === 0;
}

/** Whether a request has been refused since one was accepted, which shows that the refusal has not passed. */
export function isConfirmed({ span, refused }: Search): boolean {
  return span > 0 || refused.length > 0;
}

/** The attempt that ends a search early, by blaming every piece that has not been cleared. */
export function settled(search: Search): Search {
  return { ...search, refused: [...search.refused, ...search.suspects], suspects: [], restores: 0, span: 0 };
}

/** The attempt without the next group that holds more than the `tried` places. Undefined if there is none. */
export function widened(
  state: SessionState,
  run: Run,
  { error, groups, isDoubtful, skipsRetries, isLastResort }: SearchPlan,
  tried: readonly Place[] = [],
): Search | undefined {
  const all = groupsOf(state, run);
  const known = new Set(tried.map(String));
  const isNew = ({ place }: Piece): boolean => !known.has(String(place));
  const at = groups.findIndex((group) => (group === "nothing" ? all.everything.length > 0 : all[group].some(isNew)));
  const trying = groups[at];
  if (!trying) return undefined;
  const suspects = all[trying].map(({ place }) => place);
  const plan = { error, groups: groups.slice(at + 1), isDoubtful, skipsRetries, isLastResort };
  const span = isLasting(error) ? suspects.length : 0;
  const needsProof = isDoubtful || trying === "everything";
  return { ...plan, trying, refused: [], suspects, restores: 0, span, attempts: 0, needsProof };
}

/** A request that is too large stays so, and a filter is not asked to change its mind. Neither is sent again to confirm it. */
function isLasting({ code }: RunError): boolean {
  return code === "context_overflow" || code === "content_filtered";
}

/** The attempt that follows this one. The oldest suspects are put back first, so that the newest gets any blame. */
export function narrowed(search: Search, outcome: "accepted" | "refused"): Search {
  const attempts = search.attempts + 1;
  const cleared = outcome === "accepted" ? search.restores : 0;
  const known = outcome === "accepted" ? Math.max(0, search.span - cleared) : search.restores;
  const open = search.suspects.slice(cleared);
  const isFound = known === 1 && (outcome === "refused" || isLasting(search.error));
  const blamed = attempts >= mostAttempts ? open.length : isFound ? 1 : 0;
  const [refused, suspects] = [[...search.refused, ...open.slice(0, blamed)], open.slice(blamed)];
  const span = blamed > 0 ? 0 : known;
  // The more pieces have been refused, the likelier the others are to be, so fewer are put back at once.
  const restores = Math.ceil(span > 0 ? span / 2 : suspects.length / Math.max(1, refused.length));
  return { ...search, trying: undefined, usesReply: undefined, refused, suspects, restores, span, attempts };
}

/**
 * The groups in the run's next request. The run's own goal is in none, since an answer without it would be no answer,
 * except that its attachments may go once the model has seen them.
 */
export function groupsOf(state: SessionState, run: Run): Record<Group, Piece[]> {
  const { conversation } = readyToSend(state, run);
  const messages = itemsOf(conversation.history);
  const goalAt = messages.findLastIndex((message) => statesGoal(message, run));
  const replyAt = messages.findLastIndex(({ role }) => role === "assistant");
  const isAttachment = ({ content }: Piece): boolean => content.type !== "text";
  const pieces = piecesOf(conversation);
  const everything = pieces.filter((piece) => piece.place[0] !== goalAt || (run.steps > 0 && isAttachment(piece)));
  const unanswered = everything.filter(({ place }) => place[0] > replyAt);
  return {
    nothing: [],
    newAttachments: unanswered.filter(isAttachment),
    attachments: everything.filter(isAttachment),
    ownAttachments: pieces.filter(isAttachment),
    earlierInputs: unanswered.filter(({ place }) => place[0] < goalAt),
    unanswered,
    everything,
  };
}
