import { finishing } from "../../core/command.ts";
import type { NewEvent } from "../../core/events.ts";
import { callsOf, descendantsOf, isFlow, isSameCall, isUnfinished, preparedOf } from "../../core/lookups.ts";
import { hasEnded } from "../../core/phases.ts";
import type { Call, Run, SessionState } from "../../core/state.ts";
import { failure } from "../../core/wording.ts";
import { hasApproval } from "../approvals/approvals.ts";
import type { ChildState } from "../children/child-conversation.ts";
import { becomingUnknown, type UnknownOutcomeEvent } from "../unknown-outcomes/results.ts";
import { findSameUnknown, ownerOf } from "../unknown-outcomes/state.ts";

// A model may ask again for a call that is still pending, or that may have happened. Such a call never simply runs.

export const alreadyPendingResult = failure(
  "Already pending: the same call was made earlier, so this one did not run. You will be told its result.",
);

/**
 * The event to record in place of running a call that repeats a pending one, or one that may have happened. `earlier`
 * are the calls before it in its reply. This is checked even while the call waits for others, because it depends on
 * what the model knew when it asked.
 */
export function insteadOfRepeat(
  state: ChildState,
  run: Run,
  call: Call,
  earlier: readonly Call[],
): NewEvent | UnknownOutcomeEvent | undefined {
  const prepared = preparedOf(call);
  const isSame = (other: Call): boolean => isSameCall(other.prepared, prepared) && !other.withdrawn;
  const unknown = findSameUnknown(state, prepared);
  // To the model, a call is pending until it has been sent the result, even if that result has come since it asked.
  const isPending =
    call.attempts.started === 0 &&
    !call.shownPending &&
    !hasApproval(call) &&
    (earlier.some(isSame) ||
      [...state.conversation.notices, ...(state.outer?.notices ?? [])].some((notice) => isSameCall(notice, prepared)) ||
      state.runs.some(
        (other) => other !== run && !isFlow(other) && callsOf(other).some((one) => one.shownPending && isSame(one)),
      ) ||
      (!prepared.action && isOpenUnderAnotherRoot(state, run, isSame)));
  if (isPending || (unknown && ownerOf(state, unknown))) return finishing(run, call, alreadyPendingResult);
  if (!unknown || (prepared.effect !== "write" && !unknown.reason)) return undefined;
  const message = "The same call was made earlier, and may have happened.";
  return becomingUnknown(run, call, "repeated", { class: "fatal", code: "repeated", message });
}

/**
 * Whether a child of another top-level run has the same call open. The conversation goes on while such a child waits,
 * and the model is never shown that child's calls.
 */
function isOpenUnderAnotherRoot(state: SessionState, run: Run, isSame: (call: Call) => boolean): boolean {
  const root = run.parent?.root ?? run.id;
  const hasItOpen = (child: Run): boolean =>
    !hasEnded(child.phase) && callsOf(child).some((call) => isUnfinished(call) && isSame(call));
  return state.runs.some((other) => other.id !== root && descendantsOf(state, other).some(hasItOpen));
}
