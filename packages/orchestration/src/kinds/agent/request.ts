import { BelayError, type ModelRequest, messageOf, pairingFault } from "@agent/contracts";
import type { Manifest, Prompt } from "../../core/agent-plan.ts";
import { itemsOf } from "../../core/history.ts";
import type { Run, SessionState } from "../../core/state.ts";
import { hasCalled } from "./agent.ts";

/** A step's request, derived from the state and the manifest. Only a change to it is ever stored. */
export function standardRequest(
  state: SessionState,
  run: Run,
  { system, tools, settings, output }: Prompt,
): ModelRequest {
  const { toolChoice = "auto" } = settings;
  // A forced choice of tool holds only until the model has called one, or the run could never end.
  const isSpent = hasCalled(run) && toolChoice !== "auto" && toolChoice !== "none";
  return {
    messages: system.concat(itemsOf(state.conversation.history)),
    tools,
    settings: isSpent ? { ...settings, toolChoice: "auto" } : settings,
    ...(output && { output }),
  };
}

/** A step's request after the agent's own prompt builder. Throws `prompt_failed` if that fails, or gives a history that a vendor would refuse. */
export function requestFor(state: SessionState, run: Run, manifest: Manifest): ModelRequest {
  const { agent } = manifest;
  const request = standardRequest(state, run, manifest);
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
