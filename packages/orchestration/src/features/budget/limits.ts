import { BelayError, type Limits, type RunError } from "@agent/contracts";
import { type AgentPlan, pricedModel } from "../../core/agent-plan.ts";
import { type Command, fail } from "../../core/command.ts";
import { ancestorsOf, descendantsOf } from "../../core/lookups.ts";
import type { Run, SessionState } from "../../core/state.ts";
import { tooManyCorrections } from "../corrections/corrections.ts";
import { modelInUse } from "../retries/retries.ts";
import { type BudgetRun, requestTokens, reservation, type Spend, spentBy } from "./budget.ts";

// Whether a run may go on. A child run is bound by its own limits and by those of each ancestor. The run and its
// ancestors are called its payers, since each of them is charged for what it uses.

export function limitsOf(run: Run): Limits {
  const { config, ownLimits, parent } = run;
  const limits = { steps: config?.isFlow ? 1_000 : 10, corrections: 3, depth: 5, ...config?.limits, ...ownLimits };
  // A round is given what is left of its flow's time budget, which must not lift its agent's own limit. Nor may
  // that limit lift the timeout of the call that a child serves.
  const most = parent?.round ? config?.limits.durationMs : parent?.timeoutMs;
  return most ? { ...limits, durationMs: Math.min(most, limits.durationMs ?? most) } : limits;
}

/** Why the run may not call its model again under the `limits` of `payer`, which is the run itself or an ancestor. */
export function spentBudget(state: SessionState, run: Run, payer: BudgetRun, limits: Limits): RunError | undefined {
  const stuck = payer === run && tooManyCorrections(run, limits);
  if (stuck) return stuck;
  // A child's steps do not count for its ancestors. A consolidation ends with its transcript, so its steps need no
  // limit.
  const steps = payer === run && run.kind.type !== "consolidation" ? run.steps : 0;
  const spent = { steps, modelCalls: payer.usage.modelCalls, ...spentBy(payer) };
  for (const name of ["steps", "modelCalls", "tokens", "costUsd"] as const) {
    const limit = limits[name];
    if (limit !== undefined && spent[name] >= limit) return exceeded(name, limit);
  }
  if (limits.tokens === undefined && limits.costUsd === undefined) return undefined;

  const { models = [], summarizer } = run.config ?? {};
  const unpriced = [...models, ...(summarizer ? [summarizer] : [])].find(
    ({ price, statesCost }) => !price && (!statesCost || payer.missedCharge),
  );
  if (unpriced && limits.costUsd !== undefined) return noPrice(payer.agent, unpriced.name);
  const next = reservation(requestTokens(state, run), modelInUse(run)?.price);
  for (const name of ["tokens", "costUsd"] as const) {
    const limit = limits[name];
    if (limit === undefined || spent[name] + next[name] <= limit) continue;
    const message = `The next model call would pass the run's limit (${name}=${limit}). Resume it with a higher one.`;
    return { code: "budget_exceeded", message };
  }
  return undefined;
}

/** Fails the outermost payer whose budget allows the run no further model call. Undefined if the call may be made. */
export function forSpentBudget(state: SessionState, run: Run, limits: Limits): Command[] | undefined {
  for (const payer of [run, ...ancestorsOf(state, run)].reverse()) {
    const spent = spentBudget(state, run, payer, payer === run ? limits : limitsOf(payer));
    // Calls in flight are paid for, and may give back some of what they reserved, so they are allowed to finish.
    if (spent) return descendantsOf(state, payer).some(({ model }) => model.running) ? [] : [fail(payer, spent)];
  }
  return undefined;
}

/** Fails the run at the moment when its time is up. */
export function forTimeLimit(run: Run, { durationMs }: Limits): Command[] {
  if (durationMs === undefined) return [];
  return [
    { ...fail(run, exceeded("durationMs", durationMs)), notBefore: run.elapsed.at + durationMs - run.elapsed.ms },
  ];
}

/** The least that any payer has left under each limit. */
export function budgetLeft(state: SessionState, run: Run): Spend & { modelCalls: number; durationMs: number } {
  const payers = [run, ...ancestorsOf(state, run)];
  const left = (name: keyof Limits, used: (payer: Run) => number): number =>
    Math.min(...payers.map((payer) => (limitsOf(payer)[name] ?? Infinity) - used(payer)));
  return {
    modelCalls: left("modelCalls", ({ usage }) => usage.modelCalls),
    tokens: left("tokens", (payer) => spentBy(payer).tokens),
    costUsd: left("costUsd", (payer) => spentBy(payer).costUsd),
    durationMs: left("durationMs", ({ elapsed }) => elapsed.ms),
  };
}

/** Whether every payer has room for all of these model calls. */
export function affords(state: SessionState, run: Run, calls: readonly Spend[]): boolean {
  const left = budgetLeft(state, run);
  const fits = (name: keyof Spend): boolean => calls.reduce((sum, call) => sum + call[name], 0) <= left[name];
  return calls.length <= left.modelCalls && fits("tokens") && fits("costUsd");
}

/**
 * Throws if a cost limit would cover a model whose price is not known. A model that a function chooses is checked when
 * a run has it.
 */
export function assertPriced(
  agents: ReadonlyMap<string, AgentPlan>,
  agent: AgentPlan,
  limits: Limits | undefined,
): void {
  if (limits?.costUsd === undefined) return;
  const team = new Set([agent]);
  for (const { choice, summarizer, members } of team) {
    const models = [...(typeof choice === "function" ? [] : choice.models), summarizer];
    const unpriced = models.find((model) => model && !model.price && !model.statesCost);
    if (unpriced) throw new BelayError("invalid_config", noPrice(agent.name, pricedModel(unpriced).name).message);
    for (const name of members) team.add(agents.get(name) ?? agent);
  }
}

export function exceeded(name: keyof Limits, limit: number): RunError {
  const message = `The run reached its limit (${name}=${limit}). Resume it with a higher one.`;
  return { code: "budget_exceeded", message };
}

function noPrice(agent: string, model: string): RunError {
  const message = `Agent "${agent}" has a cost limit, but the price of "${model}" is not known. Give the model a price, or limit tokens instead.`;
  return { code: "invalid_config", message };
}
