import type { Clock, ExecuteOptions, HookContext, Ids, TaskUnit, Tool } from "@agent/contracts";
import { knownResults } from "../features/corrections/known-results.ts";
import { earlierActions } from "../features/receipt/earlier-actions.ts";
import { actionsIn } from "../features/receipt/receipt.ts";
import { guardInput, shown } from "../guards/guard-input.ts";
import { guardModel } from "../guards/guard-model.ts";
import { guardTool } from "../guards/guard-tool.ts";
import { blocked, type Guarded } from "../guards/guarded.ts";
import type { Guarding } from "../guards/hooks.ts";
import { withOwnCallIds } from "../ids.ts";
import type { AgentPlan } from "../journal/manifest.ts";
import { findRun, type Run, type SessionState } from "../machine/state.ts";
import { seenBy } from "../machine/tree.ts";
import type { DriverContext } from "./context.ts";
import type { CheckTask, Performed, Task } from "./finished.ts";

/** Where a task belongs. `state` is the session's as the task starts, and `step` is the task's code, if it is a flow's. */
export type Setting = { run: Run; agent: AgentPlan; state: SessionState; step?: Tool };

/** Carries out one task under its agent's middleware. Never rejects. */
export async function perform(
  { executor, secrets, outputFilter, clock, ids }: DriverContext,
  task: Task,
  { run, agent, state, step }: Setting,
  options: ExecuteOptions,
): Promise<Performed> {
  // A flow's steps are its author's code, and no model's choice.
  if (task.kind === "agent" || task.purpose === "flow")
    return { result: await executor.execute(task as TaskUnit, { ...options, step }) };
  const place = { run, state, session: task.contextRef.session, purpose: task.purpose };
  const { guarding, charges } = guardingFor(agent, place, options.signal, clock);
  const approved = run.held?.hook === "beforeModel" ? run.held.digest : undefined;
  const performed = await (task.kind === "check"
    ? check(task, guarding, ids)
    : task.kind === "model"
      ? guardModel(executor, task, { ...guarding, schema: agent.output, secrets, outputFilter, approved }, options)
      : guardTool(executor, task, guarding, options));
  return { ...performed, charges };
}

/** `charges` grows as the hooks report what they have used. */
export function guardingFor(
  plan: AgentPlan,
  { run, state, session, purpose }: { run: Run; state: SessionState } & Pick<HookContext, "session" | "purpose">,
  signal: AbortSignal,
  clock: Clock,
): { guarding: Guarding; charges: Guarded["charges"] } {
  const charges: Guarded["charges"] = [];
  const charge: HookContext["charge"] = ({ inputTokens, outputTokens, costUsd }) => {
    charges.push({ inputTokens: amount(inputTokens), outputTokens: amount(outputTokens), costUsd: amount(costUsd) });
  };
  const { id: runId, data, correctedBy } = run;
  const current = (): Run => findRun(state, runId) ?? run;
  return {
    guarding: {
      clock,
      middleware: plan.middleware,
      context: {
        agent: plan.name,
        runId,
        data,
        session,
        scope: state.scope,
        purpose,
        isFlow: plan.flow && true,
        signal,
        charge,
      },
      actions: () => actionsIn(current().receipt),
      earlierActions: () => earlierActions(state, current()),
      results: () => knownResults(seenBy(state, current()), plan.toolsFor()),
      correctedBy,
    },
    charges,
  };
}

function amount(given: unknown): number | undefined {
  return Number.isFinite(given) ? Math.max(0, Number(given)) : undefined;
}

async function check({ id: taskId, input }: CheckTask, guarding: Guarding, ids: Ids): Promise<Performed> {
  const { state, changed, asks, block } = await guardInput(guarding, input);
  const base = { taskId, usage: { durationMs: 0 } };
  if (block) return { result: blocked(base, block, guarding.context.signal) };
  const messages = changed ? withOwnCallIds(state, ids) : undefined;
  return {
    result: { ...base, status: "success", output: { type: "result", content: [] } },
    replacement: messages,
    asks: asks === undefined ? undefined : { hook: "onInput", message: asks, input: shown(state), messages },
  };
}
