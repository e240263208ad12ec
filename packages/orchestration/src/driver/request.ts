import { BelayError, type ModelRequest, messageOf, pairingFault } from "@agent/contracts";
import type { Manifest } from "../journal/manifest.ts";
import { messagesOf } from "../machine/history.ts";
import type { Run, SessionState } from "../machine/state.ts";

/** What a request takes from a manifest. */
export type Prompt = Pick<Manifest, "system" | "tools" | "settings" | "output">;

/** A step's request, derived from the state and the manifest. Only a change to it is ever stored. */
export function standardRequest(
  state: SessionState,
  run: Run,
  { system, tools, settings, output }: Prompt,
): ModelRequest {
  const { toolChoice = "auto" } = settings;
  const isSpent = run.hasCalled && toolChoice !== "auto" && toolChoice !== "none";
  return {
    messages: system.concat(messagesOf(state.history)),
    tools,
    settings: isSpent ? { ...settings, toolChoice: "auto" } : settings,
    ...(output && { output }),
  };
}

/** After the agent's own builder. Throws `prompt_failed` if that fails, or gives a history that a vendor would refuse. */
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
