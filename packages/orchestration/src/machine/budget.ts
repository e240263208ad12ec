import type { Limits, RunError } from "@agent/contracts";
import type { Run } from "./state.ts";

export function limitsOf(run: Run): Limits {
  return { steps: 10, corrections: 3, ...run.terms?.limits, ...run.ownLimits };
}

/** Why the run may not call its model again. Tokens and cost are known only afterwards, so one call can overshoot. */
export function spentBudget(run: Run, limits: Limits): RunError | undefined {
  const { count, last } = run.corrections;
  if (count > (limits.corrections ?? 0)) {
    const message = `The model's reply could not be used ${count} time(s) in a row. Use a stronger model, or make the tools clearer. It was last told: ${last}`;
    return { code: "too_many_corrections", message };
  }
  const { modelCalls, inputTokens, outputTokens, costUsd } = run.usage;
  const spent = { steps: run.steps, modelCalls, tokens: inputTokens + outputTokens, costUsd: costUsd ?? 0 };
  for (const name of ["steps", "modelCalls", "tokens", "costUsd"] as const) {
    const limit = limits[name];
    if (limit !== undefined && spent[name] >= limit) return exceeded(name, limit);
  }
  return undefined;
}

export function exceeded(name: keyof Limits, limit: number): RunError {
  return {
    code: "budget_exceeded",
    message: `The run reached its limit (${name}=${limit}). Resume it with a higher one.`,
  };
}
