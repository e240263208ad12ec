import type { Tool } from "@agent/contracts";
import type { AgentPlan } from "../../core/agent-plan.ts";
import type { StoredManifest } from "../../journal/manifest.ts";

/**
 * The agent with the tools that a server listed for the recorded run's credential. A check has no credential to ask
 * with, so they are taken to be as they were. They describe the tools, and can neither validate a call nor run it.
 */
export function withRecordedTools(agent: AgentPlan, { tools, ownTools = [] }: StoredManifest): AgentPlan {
  if (!agent.ownTools || ownTools.length === 0) return agent;
  const unusable = (): never => {
    throw new Error("A check calls no tool.");
  };
  const standIns = tools.flatMap(({ effect = "write", ...spec }): Tool[] => {
    const source = ownTools.find(({ names }) => names.includes(spec.name));
    const code = { validate: unusable, execute: unusable, reserve: unusable };
    return source ? [{ ...spec, effect, timeoutMs: 0, sourceInstructions: source.instructions, ...code }] : [];
  });
  return { ...agent, ...agent.ownTools.assume(standIns) };
}
