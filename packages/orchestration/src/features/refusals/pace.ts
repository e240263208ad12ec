import type { Feature } from "../../core/feature.ts";
import type { SessionState } from "../../core/state.ts";

// What the session's turns have lately needed, so that a search knows how much of a budget to keep for the answer.

/** `steps` are those of the last turn. The others are the most that a call has taken, from the last reply onwards. */
type Pace = Readonly<{ steps: number; outputTokens: number; durationMs: number }>;

type PaceState = SessionState & { pace?: Pace };

export const pace: Feature = {
  on: {
    "model.replied"(state, run, { content, usage: { outputTokens = 0, durationMs } }): PaceState {
      if (run.kind.type !== "agent") return state;
      const steps = content.some(({ type }) => type === "call") ? paceOf(state).steps : run.steps;
      return { ...state, pace: { steps, outputTokens, durationMs } };
    },
    "model.failed"(state, _run, { usage }): PaceState {
      const before = paceOf(state);
      const outputTokens = Math.max(before.outputTokens, usage.outputTokens ?? 0);
      return { ...state, pace: { ...before, outputTokens, durationMs: Math.max(before.durationMs, usage.durationMs) } };
    },
  },
};

export function paceOf({ pace }: PaceState): Pace {
  return pace ?? { steps: 1, outputTokens: 0, durationMs: 0 };
}
