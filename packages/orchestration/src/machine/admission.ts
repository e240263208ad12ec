import { clip, type Message } from "@agent/contracts";
import { deliverNotices, withMessages } from "../core/conversation.ts";
import type { RunConfig } from "../core/events.ts";
import type { Feature } from "../core/feature.ts";
import { expected, isFlow } from "../core/lookups.ts";
import { goalMessage, goalOf } from "../core/runs.ts";
import { type Run, type SessionState, withConversation, withRun } from "../core/state.ts";
import { hasApproval } from "../features/approvals/approvals.ts";
import { type ForkRun, withInheritance } from "../features/forks/forks.ts";
import type { GuardEvents } from "../features/guards/guards.ts";
import { handoffDone, isJustHanded } from "../features/handoffs/handoffs.ts";
import { withGoalRestated } from "../kinds/agent/agent.ts";
import { asFlow } from "../kinds/flow/flow.ts";

// How a run's input enters the conversation, which is also when the run takes its kind.

export const admission: Feature<object, GuardEvents> = {
  on: {
    "run.started": activated,
    "run.continued": activated,
    "input.checked": (state, run, { input }) => admitted(state, run, input),
  },
};

function activated(
  state: SessionState,
  run: Run,
  { terms }: { terms: RunConfig },
  before: { state: SessionState },
): SessionState {
  if (run.input) {
    const awaitsGuards = hasApproval(run) || (terms.checksInput && run.input.length > 0);
    return awaitsGuards ? state : admitted(state, run);
  }
  if (isFlow(run)) return state;
  if (terms.isFlow && isJustHanded(run)) return handoffDone(asFlow(state, run, [goalMessage(run)]), run);
  return withGoalRestated(state, run, before.state.conversation.speaker);
}

/** `replacement` is what middleware has put in the input's place. */
function admitted(before: SessionState, run: ForkRun, replacement?: readonly Message[]): SessionState {
  const { fork } = run;
  const input = replacement ?? expected(run.input, "an input");
  const goal = goalOf(fork?.goal ? [fork.goal] : input, replacement ? undefined : run.goal.value);
  let state = deliverNotices(before, run);
  state = run.config?.isFlow ? asFlow(state, run, input, fork?.settled) : withRun(state, run, { phase: "thinking" });
  state = withInheritance(withRun(state, run, { input: undefined, goal }), run);
  const opening = state.conversation.opening ?? (clip(goal.text, 1_000) || undefined);
  return withConversation(withMessages(state, input), { opening });
}
