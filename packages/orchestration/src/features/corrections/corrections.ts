import { type Limits, type RunError, textOf } from "@agent/contracts";
import type { Feature } from "../../core/feature.ts";
import { callsOf } from "../../core/lookups.ts";
import { type Run, type SessionState, withRun } from "../../core/state.ts";

// A reply that cannot be used, or that makes an invalid call, is answered with what was wrong, and the model tries
// again. `limits.corrections` bounds how often in a row.

/** How many replies in a row could not be used, and what was wrong with the last. */
export type CorrectedRun = Run & { corrections?: Readonly<{ count: number; last: string }> };

export const corrections: Feature = {
  on: {
    "model.replied": (state, run, { problem }) => (problem ? counted(state, run, problem.message) : state),
    "run.resumed": (state, run, _event, before) =>
      before.run.phase === "failed" ? withoutCorrections(state, run) : state,
  },
  onResult(state, run) {
    if (run.phase !== "tools_done") return state;
    const wrong = callsOf(run).find((call) => call.invalid)?.result;
    return wrong ? counted(state, run, textOf(wrong.content)) : withoutCorrections(state, run);
  },
};

export function withoutCorrections(state: SessionState, run: CorrectedRun): SessionState {
  return run.corrections ? withRun(state, run, { corrections: undefined }) : state;
}

/** Why the run may not call its model again, if it has been corrected too often. */
export function tooManyCorrections({ corrections }: CorrectedRun, limits: Limits): RunError | undefined {
  if (!corrections || corrections.count <= (limits.corrections ?? 0)) return undefined;
  const message = `The model's reply could not be used ${corrections.count} time(s) in a row. Use a stronger model, or make the tools clearer. It was last told: ${corrections.last}`;
  return { code: "too_many_corrections", message };
}

function counted(state: SessionState, run: CorrectedRun, last: string): SessionState {
  return withRun(state, run, { corrections: { count: (run.corrections?.count ?? 0) + 1, last } });
}
