import { isBelayError, messageOf, type RunError } from "@agent/contracts";
import type { AgentPlan, Manifest, ModelChoice } from "../core/agent-plan.ts";
import { showsPending } from "../core/conversation.ts";
import type { SessionState } from "../core/state.ts";
import { hasArtifacts } from "../features/artifacts/artifacts.ts";
import type { RetryRun } from "../features/retries/retries.ts";
import { isConsolidation } from "../kinds/consolidation/state.ts";
import type { DriverContext } from "./context.ts";

/** The manifest that the current code gives a run, or the error of one of the agent's own functions. With `chosen`, the models stay those. */
export function currentManifest(
  context: Pick<DriverContext, "manifestOf">,
  agent: AgentPlan,
  { state, session, run }: { state: SessionState; session: string; run: RetryRun },
  chosen?: ModelChoice,
): Manifest | RunError {
  const { scope } = state;
  const { id: runId, data, goal, route } = run;
  let choice = chosen ?? (isConsolidation(run) && agent.summarizer ? { models: [agent.summarizer] } : agent.choice);
  try {
    if (typeof choice === "function")
      choice = choice({ runId, session, scope, data: structuredClone(data), input: goal.text }, route);
  } catch (cause) {
    const message = `Agent "${agent.name}" could not choose its model: ${messageOf(cause).replace(/(?<![.?])$/, ".")}`;
    return isBelayError(cause)
      ? { code: cause.code, message }
      : { code: "routing_failed", message: `${message} Fix its model function, or the run's data.` };
  }
  try {
    return context.manifestOf(agent, {
      choice,
      data,
      scope,
      tools: run.tools,
      readsArtifacts: hasArtifacts(state),
      mayWithdraw: showsPending(state, runId),
    });
  } catch (cause) {
    if (isBelayError(cause) && cause.code === "guard_failed") return { code: cause.code, message: cause.message };
    const message = `The instructions of agent "${agent.name}" failed: ${messageOf(cause)}. Fix them, or the run's data.`;
    return { code: "instructions_failed", message };
  }
}
