import {
  estimateMessages,
  type Limits,
  type Message,
  type Rates,
  type ResourceUsage,
  type RunError,
  type Usage,
} from "@agent/contracts";
import { requestTokens } from "./size.ts";
import type { Run, SessionState, Spend } from "./state.ts";
import { ancestorsOf } from "./tree.ts";

// A call's input is reserved before it is made, and settled at the vendor's count afterwards.
// So a limit is passed by no more than the output of the calls in flight, and the error in their estimates.

export function limitsOf(run: Run): Limits {
  const { terms, ownLimits, parent } = run;
  const limits = { steps: terms?.isFlow ? 1_000 : 10, corrections: 3, depth: 5, ...terms?.limits, ...ownLimits };
  // A round is given what is left of a time budget, which must not lift its agent's own limit.
  const most = parent?.round && terms?.limits.durationMs;
  return most ? { ...limits, durationMs: Math.min(most, limits.durationMs ?? most) } : limits;
}

export function modelInUse(run: Run): { name: string; price?: Rates } | undefined {
  return run.terms?.models[run.choice];
}

/** Why the run may not call its model again, by the `limits` of `payer`: itself or an ancestor. */
export function spentBudget(state: SessionState, run: Run, payer: Run, limits: Limits): RunError | undefined {
  const { count, last } = run.corrections;
  if (payer === run && count > (limits.corrections ?? 0)) {
    const message = `The model's reply could not be used ${count} time(s) in a row. Use a stronger model, or make the tools clearer. It was last told: ${last}`;
    return { code: "too_many_corrections", message };
  }
  // Steps are a run's own. A consolidation's passes end with its transcript, so they need no limit.
  const steps = payer !== run || run.consolidation ? 0 : run.steps;
  const spent = { steps, modelCalls: payer.usage.modelCalls, ...payer.spent };
  for (const name of ["steps", "modelCalls", "tokens", "costUsd"] as const) {
    const limit = limits[name];
    if (limit !== undefined && spent[name] >= limit) return exceeded(name, limit);
  }
  if (limits.tokens === undefined && limits.costUsd === undefined) return undefined;

  const { models = [], summarizer } = run.terms ?? {};
  const unpriced = [...models, ...(summarizer ? [summarizer] : [])].find(({ price }) => !price);
  if (unpriced && limits.costUsd !== undefined) return noPrice(payer.agent, unpriced.name);
  const next = reservation(requestTokens(state, run), modelInUse(run)?.price);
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

/** For a request of this size, at the dearest that it can be: all of it written to the cache. */
export function reservation(tokens: number, price: Rates | undefined): Spend {
  const { inputPerMTok = 0, cacheWritePerMTok = 0, longPrompt } = price ?? {};
  const perMTok =
    longPrompt && tokens > longPrompt.above ? longPrompt.inputPerMTok : Math.max(inputPerMTok, cacheWritePerMTok);
  return { tokens, costUsd: (tokens * perMTok) / 1e6 };
}

export function summarizerOf(run: Run): { name: string; price?: Rates } | undefined {
  return run.terms?.summarizer ?? modelInUse(run);
}

/** Whether a summary of this size would leave room for the request that it is for. */
export function affordsSummary(state: SessionState, run: Run, summaryTokens: number, nextTokens: number): boolean {
  const summary = reservation(summaryTokens, summarizerOf(run)?.price);
  const next = reservation(nextTokens, modelInUse(run)?.price);
  return [run, ...ancestorsOf(state, run)].every((payer) => {
    const { modelCalls = Infinity, tokens = Infinity, costUsd = Infinity } = limitsOf(payer);
    return (
      payer.usage.modelCalls + 2 <= modelCalls &&
      payer.spent.tokens + summary.tokens + next.tokens <= tokens &&
      payer.spent.costUsd + summary.costUsd + next.costUsd <= costUsd
    );
  });
}

/** A call is counted, and its input reserved, before it is made. */
export function charged({ usage, spent }: Run, reserved: Spend): Pick<Run, "usage" | "spent"> {
  return {
    usage: { ...usage, modelCalls: usage.modelCalls + 1 },
    spent: { tokens: spent.tokens + reserved.tokens, costUsd: spent.costUsd + reserved.costUsd },
  };
}

/** The run's totals once the running call has ended. `reply` stands in for a count that the vendor did not give. */
export function settled(run: Run, usage: ResourceUsage, reply?: Message): Pick<Run, "usage" | "spent"> {
  const { reserved = { tokens: 0, costUsd: 0 }, summarizing } = run.model;
  const { inputPerMTok = 0, outputPerMTok = 0 } = (summarizing ? summarizerOf(run) : modelInUse(run))?.price ?? {};
  const wasRefused = !reply && usage.costUsd === 0;
  const { inputTokens = wasRefused ? 0 : reserved.tokens, outputTokens = reply ? estimateMessages([reply]) : 0 } =
    usage;
  const costUsd = usage.costUsd ?? (inputTokens * inputPerMTok + outputTokens * outputPerMTok) / 1e6;
  return {
    usage: plus(run.usage, usage),
    spent: {
      tokens: run.spent.tokens - reserved.tokens + inputTokens + outputTokens,
      costUsd: run.spent.costUsd - reserved.costUsd + costUsd,
    },
  };
}

/** The run's totals once the running call has turned out never to be made. */
export function refunded(run: Run): Pick<Run, "usage" | "spent"> {
  const { usage, spent } = settled(run, { durationMs: 0, costUsd: 0 });
  return { usage: { ...usage, modelCalls: usage.modelCalls - 1 }, spent };
}

export function plus(
  total: Usage,
  { inputTokens = 0, outputTokens = 0, costUsd = null }: Partial<ResourceUsage>,
): Usage {
  return {
    ...total,
    inputTokens: total.inputTokens + inputTokens,
    outputTokens: total.outputTokens + outputTokens,
    costUsd: total.costUsd === null || costUsd === null ? null : total.costUsd + costUsd,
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
