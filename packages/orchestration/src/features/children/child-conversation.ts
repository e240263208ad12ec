import { ancestorsOf, expected, runOf } from "../../core/lookups.ts";
import { wantsTurn } from "../../core/phases.ts";
import { elapsedTo } from "../../core/runs.ts";
import { type Conversation, type Run, type SessionState, withRun } from "../../core/state.ts";
import { plusSpending } from "../budget/budget.ts";

// A child is a run like any other, with a conversation of its own. While an event of the child is applied, that
// conversation takes the place of the session's, so the rest of the machine serves a child without knowing it.

export type ChildRun = Run & {
  conversation?: Conversation;
  /**
   * The child has failed only because its parent did, or its step is to be tried again. It is resumed when its parent
   * is.
   */
  suspended?: boolean;
  /** The child has failed and its flow's step has ended with that. It is kept only in case the step is tried again. */
  isReported?: boolean;
};

/** `outer` holds the session's own conversation while a child's is in its place. */
export type ChildState = SessionState & { outer?: Conversation };

/** The state with the run's own conversation in it. */
export function seenBy(state: SessionState, { id, conversation }: ChildRun): ChildState {
  return conversation ? { ...state, conversation: { ...conversation, speaker: id }, outer: state.conversation } : state;
}

/** Undoes `seenBy` once an event has changed the child, and passes on to its ancestors what it has used and done. */
export function leaveChild(seen: ChildState, before: ChildRun): SessionState {
  const after: ChildRun = runOf(seen, before.id);
  const session: ChildState = { ...seen, conversation: expected(seen.outer, "a conversation"), outer: undefined };
  const writes = seen.conversation.writes.slice(before.conversation?.writes.length);
  const plusWrites = (conversation: Conversation): Conversation =>
    writes.length > 0 ? { ...conversation, writes: conversation.writes.concat(writes) } : conversation;
  let state = withRun(session, after, { conversation: seen.conversation });
  const ancestors: ChildRun[] = ancestorsOf(state, after);
  for (const ancestor of ancestors) {
    state = withRun(state, ancestor, {
      ...(after.usage !== before.usage && plusSpending(ancestor, before, after)),
      ...(after.elapsed.ms !== before.elapsed.ms && elapsedTo(ancestor, after.elapsed.at)),
      ...(after.recoveries < before.recoveries && { recoveries: 0 }),
      ...(ancestor.phase === "awaiting_answer" && wantsTurn(after) && { phase: "awaiting_tools" }),
      ...(ancestor.conversation && { conversation: plusWrites(ancestor.conversation) }),
    });
  }
  return { ...state, conversation: plusWrites(state.conversation) };
}
