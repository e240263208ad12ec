import { type Command, record } from "../../core/command.ts";
import { closeStep } from "../../core/conversation.ts";
import type { CallResult, NewEvent } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { type SessionState, withRun } from "../../core/state.ts";
import { failure, success } from "../../core/wording.ts";
import type { RetryRun } from "../retries/retries.ts";

// A handoff is a call after which the same run goes on under another agent.

export type HandoffEvents = { "run.handed": { agent: string } };

/**
 * `handsTo` is the agent that takes over once the reply's calls have their results. It stays set until that agent has
 * replied. `handedFrom` lists the agents that have handed the run on, each once.
 */
export type HandoffRun = RetryRun & { handsTo?: string; handedFrom?: readonly string[] };

export const handoffs: Feature<HandoffEvents> = {
  events: {
    "run.handed": {
      required: ["agent"],
      apply(state, run: HandoffRun, { agent }) {
        // The first agent's limits still hold, so that a handoff is no way round them.
        const ownLimits = { ...run.config?.limits, ...run.ownLimits };
        const handedFrom = [...new Set(run.handedFrom).add(run.agent)];
        const change = { agent, handedFrom, ownLimits, config: undefined, route: undefined };
        return withRun(closeStep(state, run), run, change);
      },
      toPublic: ({ type, agent }) => ({ type, data: { agent } }),
      note: ({ agent }) => `handed to ${agent}`,
    },
  },
  on: { "model.replied": handoffDone },
  onResult(state, run: HandoffRun, { prepared }, { isError }) {
    const action = prepared?.action;
    return action?.type === "handoff" && !isError ? withRun(state, run, { handsTo: action.agent }) : state;
  },
};

/** Every agent that has had the run, each once, starting with the first. */
export function agentsOf({ handedFrom, agent }: HandoffRun): string[] {
  return [...new Set(handedFrom).add(agent)];
}

export function handoffDone(state: SessionState, run: HandoffRun): SessionState {
  return run.handsTo === undefined ? state : withRun(state, run, { handsTo: undefined });
}

/** Whether the run has been handed to its agent, and that agent has yet to reply. */
export function isJustHanded({ handsTo, agent }: HandoffRun): boolean {
  return handsTo === agent;
}

/** The handoff that is due before the run's next step, if any. */
export function forHandoff({ id, agent, handsTo = agent }: HandoffRun): Command<NewEvent<HandoffEvents>> | undefined {
  return handsTo === agent ? undefined : record({ type: "run.handed", run: id, agent: handsTo });
}

/** The result of a call that hands over to `agent`. Of several in one reply, the first wins. */
export function handoffResult({ handsTo }: HandoffRun, agent: string): CallResult {
  if (handsTo !== undefined) return failure(`The conversation has already been handed to ${handsTo}.`);
  return success(`Handed over. You are now ${agent}: go on with the user's request.`);
}
