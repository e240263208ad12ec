import { assertStorable, BelayError, type ModelRequest, messageOf, pairingFault, synchronous } from "@agent/contracts";
import type { AgentPlan } from "../../core/agent-plan.ts";
import type { Run } from "../../core/state.ts";

/**
 * The request of the run's next step after the agent's own prompt builder, if it has one. Throws `prompt_failed` if that
 * fails, or gives a history that a vendor would refuse.
 */
export function builtRequest(request: ModelRequest, agent: AgentPlan, run: Run, scope?: string): ModelRequest {
  if (!agent.prompt) return request;
  try {
    const built = synchronous(
      agent.prompt({
        request,
        runId: run.id,
        step: run.steps + 1,
        scope,
        ...structuredClone({ user: run.user, data: run.data }),
      }),
    );
    const isRequest = Array.isArray(built?.messages) && Array.isArray(built.tools) && built.settings;
    const fault = isRequest ? pairingFault(built.messages) : "it must return a request";
    if (fault) throw new Error(fault);
    assertStorable(built);
    return built;
  } catch (cause) {
    const message = `The prompt builder of agent "${agent.name}" failed: ${messageOf(cause)}. Fix it, then resume.`;
    throw new BelayError("prompt_failed", message);
  }
}
