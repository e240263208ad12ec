import { type Message, type ModelRequest, textOf } from "@agent/contracts";
import type { Prompt } from "../../core/agent-plan.ts";
import { newCall } from "../../core/calls.ts";
import type { Command } from "../../core/command.ts";
import { withMessages } from "../../core/conversation.ts";
import type { NewEvent, StoredReply } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { itemsOf } from "../../core/history.ts";
import { callsOf, isUnfinished } from "../../core/lookups.ts";
import { paged } from "../../core/paged.ts";
import { goalMessage } from "../../core/runs.ts";
import { type Run, type SessionState, withRun } from "../../core/state.ts";
import { goalHeading, statesGoal, systemNote } from "../../core/wording.ts";
import { hasApproval } from "../../features/approvals/approvals.ts";
import { compactedIn } from "../../features/compaction/compaction.ts";
import { forHandoff, type HandoffEvents } from "../../features/handoffs/handoffs.ts";
import { needsRecall } from "../../features/recall/recall.ts";
import { messagesToSend } from "../../features/refusals/refusals.ts";

// An agent's run alternates between a model's reply and the results of its calls, until a reply has no calls.

/** `hasCalled` says whether the agent that now has the run has called a tool. */
type AgentKind = Readonly<{ type: "agent"; hasCalled?: boolean }>;

export type AgentRun = Run & { kind: AgentKind };

export const agentKind: Feature<object, HandoffEvents> = {
  on: {
    "run.queued": (state, run, { fork }) => (fork?.hasCalled ? withHasCalled(state, run, true) : state),
    "run.handed": (state, run) => withHasCalled(state, run, false),
    "model.replied": (state, run, reply) => (isAgentRun(run) ? replied(state, run, reply) : state),
  },
  onResult(state, run) {
    const isStepDone = isAgentRun(run) && run.phase === "awaiting_tools" && !callsOf(run).some(isUnfinished);
    return isStepDone ? withRun(state, run, { phase: "tools_done" }) : state;
  },
};

function isAgentRun(run: Run): run is AgentRun {
  return run.kind.type === "agent";
}

export function hasCalled(run: Run): boolean {
  return isAgentRun(run) && run.kind.hasCalled === true;
}

/** What must come before an agent's next model call: a handoff, or a look-up of memories. Undefined if nothing must. */
export function beforeAgentStep(run: Run): Command<NewEvent<HandoffEvents>> | undefined {
  return forHandoff(run) ?? (needsRecall(run) ? { kind: "recall", run } : undefined);
}

/**
 * States the goal of a run that goes on after other runs have spoken, if its model would otherwise not know what to
 * answer.
 */
export function withGoalRestated(state: SessionState, run: Run, speakerBefore: string | undefined): SessionState {
  // A run that a guard held has no call whose result would prompt the model.
  const hasNoPrompt = hasApproval(run) && speakerBefore !== run.id;
  const isCompactedAway =
    run.sealed &&
    compactedIn(state.conversation).count > 0 &&
    !itemsOf(state.conversation.history).some((message) => statesGoal(message, run));
  return hasNoPrompt || isCompactedAway ? withMessages(state, [goalMessage(run, goalHeading)]) : state;
}

function withHasCalled(state: SessionState, run: Run, hasCalled: boolean): SessionState {
  return isAgentRun(run) ? withRun(state, run, { kind: { type: "agent", hasCalled } }) : state;
}

function replied(state: SessionState, run: AgentRun, { content, problem, value }: StoredReply): SessionState {
  const messages: Message[] = content.length > 0 ? [{ role: "assistant", content }] : [];
  if (problem) return withMessages(state, [...messages, systemNote(problem.message)]);
  const next = withMessages(state, messages);
  const calls = content.flatMap((part) =>
    part.type === "call" ? newCall(run, part.id, part.name, part.arguments) : [],
  );
  if (calls.length > 0)
    return withRun(next, run, {
      phase: "awaiting_tools",
      calls: paged(calls),
      kind: { type: "agent", hasCalled: true },
    });
  const output = value === undefined ? textOf(content).trim() : value;
  return withRun(next, run, { phase: "finalizing", ending: { status: "done", output } });
}

/** A step's request, derived from the state and the manifest. Only a change to it is ever stored. */
export function standardRequest(
  state: SessionState,
  run: Run,
  { system, tools, settings, output }: Prompt,
): ModelRequest {
  const { toolChoice = "auto" } = settings;
  // A forced choice of tool holds only until the model has called one, or the run could never end.
  const isSpent = hasCalled(run) && toolChoice !== "auto" && toolChoice !== "none";
  return {
    messages: system.concat(messagesToSend(state, run)),
    tools,
    settings: isSpent ? { ...settings, toolChoice: "auto" } : settings,
    ...(output && { output }),
  };
}
