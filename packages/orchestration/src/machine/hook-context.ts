import type { Clock, HookContext } from "@agent/contracts";
import type { AgentPlan } from "../core/agent-plan.ts";
import { findRun } from "../core/lookups.ts";
import type { SessionState } from "../core/state.ts";
import { seenBy } from "../features/children/child-conversation.ts";
import type { Charge, GuardedRun } from "../features/guards/guards.ts";
import type { Guarding } from "../features/guards/hooks.ts";
import { knownResults } from "../features/guards/known-results.ts";
import { actionsIn, type ReceiptRun } from "../features/receipt/receipt.ts";
import { earlierActions } from "../features/receipt/run-receipts.ts";

/** The run that hooks are called for. `state` is the session's as their task starts. */
export type HookPlace = { run: GuardedRun; state: SessionState } & Pick<HookContext, "session" | "purpose">;

/**
 * An agent's middleware, and what its hooks are told about the run. `charges` grows as the hooks report what they have
 * used.
 */
export function guardingFor(
  plan: AgentPlan,
  { run, state, session, purpose }: HookPlace,
  signal: AbortSignal,
  clock: Clock,
): { guarding: Guarding; charges: Charge[] } {
  const charges: Charge[] = [];
  const charge: HookContext["charge"] = ({ inputTokens, outputTokens, costUsd }) => {
    charges.push({ inputTokens: amount(inputTokens), outputTokens: amount(outputTokens), costUsd: amount(costUsd) });
  };
  const { id: runId, user, data, correctedBy } = run;
  const current = (): ReceiptRun => findRun(state, runId) ?? run;
  const about = { agent: plan.name, runId, user, data, session, scope: state.scope, purpose };
  const guarding: Guarding = {
    clock,
    middleware: plan.middleware,
    context: { ...about, isFlow: plan.flow && true, signal, charge },
    actions: () => actionsIn(current().receipt),
    earlierActions: () => earlierActions(state, current()),
    results: () => knownResults(seenBy(state, current()), plan.toolsFor()),
    correctedBy,
  };
  return { guarding, charges };
}

function amount(given: unknown): number | undefined {
  return Number.isFinite(given) ? Math.max(0, Number(given)) : undefined;
}
