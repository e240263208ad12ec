import { check } from "@agent/contracts/options";
import { gathered } from "./members.ts";
import { applyProfile } from "./profiles.ts";
import { type RuntimeOptions, runtimeSchema } from "./runtime-options.ts";

/** Validated, with every member listed and the profile laid over them. */
export function prepared(options: RuntimeOptions): RuntimeOptions {
  return applyProfile(withMembers(check(runtimeSchema, options, "createRuntime")));
}

/** A member is not served unless it was listed, since that would be a way round its team's guards. */
export function withMembers(options: RuntimeOptions): RuntimeOptions {
  const agents = gathered(options.agents);
  if (agents.length === options.agents.length) return { ...options, agents };
  return { ...options, agents, server: { agents: options.agents.map(({ name }) => name), ...options.server } };
}
