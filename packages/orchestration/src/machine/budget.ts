import {
  estimateMessages,
  type Limits,
  type Message,
  type Price,
  type ResourceUsage,
  type RunError,
} from "@agent/contracts";
import type { Run, SessionState, Spend } from "./state.ts";

// A call's input is reserved before it is made, and settled at the vendor's count afterwards.
// So a limit is passed by no more than the output of the calls in flight, and the error in their estimates.

export function limitsOf(run: Run): Limits {
  return { steps: 10, corrections: 3, ...run.terms?.limits, ...run.ownLimits };
}

export function modelInUse(run: Run): { name: string; price?: Price } | undefined {
  return run.terms?.models[run.choice];
}

/** Why the run may not call its model again. */
export function spentBudget(state: SessionState, run: Run, limits: Limits): RunError | undefined {
  const { count, last } = run.corrections;
  if (count > (limits.corrections ?? 0)) {
    const message = `The model's reply could not be used ${count} time(s) in a row. Use a stronger model, or make the tools clearer. It was last told: ${last}`;
    return { code: "too_many_corrections", message };
  }
  const spent = { steps: run.steps, modelCalls: run.usage.modelCalls, ...run.spent };
  for (const name of ["steps", "modelCalls", "tokens", "costUsd"] as const) {
    const limit = limits[name];
    if (limit !== undefined && spent[name] >= limit) return exceeded(name, limit);
  }
  if (limits.tokens === undefined && limits.costUsd === undefined) return undefined;

  const unpriced = limits.costUsd === undefined ? undefined : run.terms?.models.find(({ price }) => !price);
  if (unpriced) return noPrice(run.agent, unpriced.name);
  // These enter the history only when the call starts.
  const results = run.calls.map((call): Message => ({ role: "user", content: call.result?.content ?? [] }));
  const waiting = estimateMessages([...results, ...state.notices.map(({ message }) => message)]);
  const next = reservation(run, historyTokens(state) + waiting);
  for (const name of ["tokens", "costUsd"] as const) {
    const limit = limits[name];
    if (limit !== undefined && spent[name] + next[name] > limit) {
      return {
        ...exceeded(name, limit),
        message: `The next model call would pass the run's limit (${name}=${limit}). Resume it with a higher one.`,
      };
    }
  }
  return undefined;
}

export function historyTokens({ history, measured }: SessionState): number {
  return measured.tokens + estimateMessages(history.shared.slice(measured.length, history.length));
}

/** For a request with a history of this size. Nothing is assumed to be cached. */
export function reservation(run: Run, history: number): Spend {
  const tokens = Math.max(0, (run.terms?.promptTokens ?? 0) + history);
  return { tokens, costUsd: (tokens * (modelInUse(run)?.price?.inputPerMTok ?? 0)) / 1e6 };
}

/** What the run has spent once the running call has ended. `reply` stands in for a count that the vendor did not give. */
export function settled(run: Run, usage: ResourceUsage, reply?: Message): Spend {
  const {
    spent,
    model: { reserved = { tokens: 0, costUsd: 0 } },
  } = run;
  const { inputPerMTok = 0, outputPerMTok = 0 } = modelInUse(run)?.price ?? {};
  const wasRefused = !reply && usage.costUsd === 0;
  const { inputTokens = wasRefused ? 0 : reserved.tokens, outputTokens = reply ? estimateMessages([reply]) : 0 } =
    usage;
  const costUsd = usage.costUsd ?? (inputTokens * inputPerMTok + outputTokens * outputPerMTok) / 1e6;
  return {
    tokens: spent.tokens - reserved.tokens + inputTokens + outputTokens,
    costUsd: spent.costUsd - reserved.costUsd + costUsd,
  };
}

export function exceeded(name: keyof Limits, limit: number): RunError {
  return {
    code: "budget_exceeded",
    message: `The run reached its limit (${name}=${limit}). Resume it with a higher one.`,
  };
}

export function noPrice(agent: string, model: string): RunError {
  const message = `Agent "${agent}" has a cost limit, but the price of "${model}" is not known. Give the model a price, or limit tokens instead.`;
  return { code: "invalid_config", message };
}
