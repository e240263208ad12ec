import { expected, findRun, runOf } from "../core/lookups.ts";
import { findChange } from "../core/paged.ts";
import { elapsedTo } from "../core/runs.ts";
import { type SessionState, withRun } from "../core/state.ts";
import { leaveChild, seenBy } from "../features/children/child-conversation.ts";
import { withReceipts } from "../features/receipt/run-receipts.ts";
import { type JournalEvent, resultReactions, ruleFor } from "./features.ts";

/** The next state. Pure: it reads no clock and leaves `state` as it was. Throws if the event cannot follow. */
export function apply(state: SessionState, event: JournalEvent): SessionState {
  const run = findRun(state, event.run);
  const next = run?.parent ? leaveChild(change(seenBy(state, run), event), run) : change(state, event);
  return { ...withReceipts(next, event), seq: state.seq + 1 };
}

/**
 * Applies the event's own rule, then each feature's reaction to it, then their reactions to any result that it gave.
 */
function change(before: SessionState, event: JournalEvent): SessionState {
  const rule = expected(ruleFor(event.type), "a type of event");
  const runBefore = findRun(before, event.run);
  let state = rule.countsTime && runBefore ? withRun(before, runBefore, elapsedTo(runBefore, event.at)) : before;
  if (rule.applyToSession) state = rule.applyToSession(state, event);
  else {
    const run = runOf(state, event.run);
    state = rule.apply?.(state, run, event) ?? state;
  }

  const run = findRun(state, event.run);
  if (!run) return state;
  const earlier = { state: before, run: runBefore ?? run };
  for (const react of rule.reactions) state = react(state, runOf(state, run.id), event, earlier);

  // Calls can be matched by position, since no event gives a result to more than one call, or reorders calls as it does
  // so.
  const [call, ended] = findChange(earlier.run.calls, run.calls, (was, is) => !was.result && !!is.result) ?? [];
  const result = ended?.result;
  if (call && result) for (const react of resultReactions) state = react(state, runOf(state, run.id), call, result);
  return state;
}
