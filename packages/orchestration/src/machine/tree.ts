import type { NewEvent } from "../journal/events.ts";
import { hasEnded, wantsTurn } from "./phases.ts";
import { type Conversation, expected, findCall, findRun, type Run, type SessionState, withRun } from "./state.ts";

// A child is a run like any other, with a conversation of its own. Swapping that for the session's is all that it takes
// for the rest of the machine to serve it. Doubts, interrupts and artifacts stay the session's.

export function conversationIn(from: Conversation): Conversation {
  const { history, measured, compacted, opening, writes, hasShownPending, notices, holdsUntrusted } = from;
  return { history, measured, compacted, opening, writes, hasShownPending, notices, holdsUntrusted };
}

/** The state with the run's own conversation in it. */
export function seenBy(state: SessionState, run: Run): SessionState {
  if (!run.conversation) return state;
  const outer = { ...conversationIn(state), speaker: state.speaker };
  return { ...state, ...conversationIn(run.conversation), speaker: run.id, outer };
}

/** Undoes `seenBy` once an event has changed the child, and passes on to its ancestors what it has used and done. */
export function folded(seen: SessionState, before: Run): SessionState {
  const after = expected(findRun(seen, before.id), "a run");
  const session = { ...seen, ...expected(seen.outer, "a conversation"), outer: undefined };
  const earlier = before.conversation?.writes ?? [];
  const writes = seen.writes.slice(earlier.length);
  let state = withRun(session, after, { conversation: conversationIn(seen) });
  for (const ancestor of ancestorsOf(state, after)) {
    const { conversation, phase } = ancestor;
    state = withRun(state, ancestor, {
      ...(after.usage !== before.usage && withSpending(ancestor, before, after)),
      ...(after.activeMs !== before.activeMs && clockedTo(ancestor, after.clockedAt)),
      ...(after.recoveries < before.recoveries && { recoveries: 0 }),
      ...(phase === "awaiting_answer" && wantsTurn(after) && { phase: "awaiting_tools" }),
      ...(conversation &&
        writes.length > 0 && { conversation: { ...conversation, writes: [...conversation.writes, ...writes] } }),
    });
  }
  return writes.length > 0 ? { ...state, writes: [...state.writes, ...writes] } : state;
}

function withSpending({ usage, spent }: Run, before: Run, after: Run): Pick<Run, "usage" | "spent"> {
  const sum = (name: "modelCalls" | "toolCalls" | "inputTokens" | "outputTokens"): number =>
    usage[name] + after.usage[name] - before.usage[name];
  const isKnown = usage.costUsd !== null && after.usage.costUsd !== null;
  return {
    usage: {
      modelCalls: sum("modelCalls"),
      toolCalls: sum("toolCalls"),
      inputTokens: sum("inputTokens"),
      outputTokens: sum("outputTokens"),
      costUsd: isKnown ? (usage.costUsd ?? 0) + ((after.usage.costUsd ?? 0) - (before.usage.costUsd ?? 0)) : null,
    },
    spent: {
      tokens: spent.tokens + after.spent.tokens - before.spent.tokens,
      costUsd: spent.costUsd + (after.spent.costUsd - before.spent.costUsd),
    },
  };
}

/** A run has terms only while it is being driven, and other time is not its own. */
export function clockedTo(run: Run, at: number): Partial<Run> {
  return run.terms ? { activeMs: run.activeMs + Math.max(0, at - run.clockedAt), clockedAt: at } : {};
}

/** Its parent first, and the root last. */
export function ancestorsOf(state: SessionState, run: Run): Run[] {
  const parent = run.parent && findRun(state, run.parent.run);
  return parent ? [parent, ...ancestorsOf(state, parent)] : [];
}

export function childrenOf(state: SessionState, { id }: Run): Run[] {
  return state.children.filter(({ parent }) => parent?.run === id);
}

export function descendantsOf(state: SessionState, run: Run): Run[] {
  if (!run.parent) return state.children.filter(({ parent }) => parent?.root === run.id);
  const family = new Set([run.id]);
  return state.children.filter(({ id, parent }) => parent && family.has(parent.run) && family.add(id));
}

/** The id of the top-level run that `id` belongs to. A child that has gone may have left a doubt. */
export function rootIdOf(state: SessionState, id: string): string {
  return findRun(state, id)?.parent?.root ?? state.doubts.find(({ run }) => run === id)?.root ?? id;
}

/** The events that stop each child whose parent has stopped, or no longer wants its result. */
export function orphaned(state: SessionState): NewEvent[] {
  return state.children.flatMap(({ id, parent, phase }): NewEvent[] => {
    if (!parent || phase === "finalizing" || hasEnded(phase)) return [];
    const owner = findRun(state, parent.run);
    const ending = owner?.ending;
    if (ending?.status === "failed") return [{ type: "run.stopping", run: id, ending, suspended: true }];
    const isWanted = !ending && findCall(owner, parent.call)?.status === "delegated";
    return isWanted ? [] : [{ type: "run.stopping", run: id, ending: { status: "cancelled" } }];
  });
}
