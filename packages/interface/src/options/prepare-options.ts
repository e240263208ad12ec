import { check } from "@agent/contracts/options";
import { gatherAgents } from "./members.ts";
import { applyProfile } from "./profiles.ts";
import { type RuntimeOptions, runtimeSchema } from "./runtime-options.ts";

/** Validates a runtime's options, adds every member to its agents, and lays the profile over them. */
export function prepareOptions(options: RuntimeOptions): RuntimeOptions {
  return applyProfile(withMembers(check(runtimeSchema, options, "createRuntime")));
}

/**
 * Adds every member to the options' agents. The server still offers only those that were listed, since calling a
 * member directly would bypass its team's guards.
 */
export function withMembers(options: RuntimeOptions): RuntimeOptions {
  const agents = gatherAgents(options.agents);
  if (agents.length === options.agents.length) return { ...options, agents };
  return { ...options, agents, server: { agents: options.agents.map(({ name }) => name), ...options.server } };
}
