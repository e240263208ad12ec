import { BelayError, type ModelRequest, messageOf, pairingFault } from "@agent/contracts";
import type { Manifest } from "../journal/manifest.ts";
import { messagesOf } from "../machine/history.ts";
import type { Run, SessionState } from "../machine/state.ts";

/**
 * The one function that builds a step's request. It is derived from the state and the manifest, and never stored.
 * Throws `prompt_failed` if the agent's own builder fails, or gives a history that a vendor would refuse.
 */
export function requestFor(
  state: SessionState,
  run: Run,
  { system, tools, settings, output, agent }: Manifest,
): ModelRequest {
  const { toolChoice = "auto" } = settings;
  const isSpent = run.hasCalled && toolChoice !== "auto" && toolChoice !== "none";
  const request: ModelRequest = {
    messages: system.concat(messagesOf(state.history)),
    tools,
    settings: isSpent ? { ...settings, toolChoice: "auto" } : settings,
    ...(output && { output }),
  };
  if (!agent.prompt) return request;
  try {
    const built = agent.prompt({
      request,
      runId: run.id,
      step: run.steps + 1,
      scope: state.scope,
      data: structuredClone(run.data),
    });
    const isRequest = Array.isArray(built?.messages) && Array.isArray(built.tools) && built.settings;
    const fault = isRequest ? pairingFault(built.messages) : "it must return a request, and cannot be async";
    if (fault) throw new Error(fault);
    return built;
  } catch (cause) {
    throw new BelayError(
      "prompt_failed",
      `The prompt builder of agent "${agent.name}" failed: ${messageOf(cause)}. Fix it, then resume.`,
    );
  }
}
