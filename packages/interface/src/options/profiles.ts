import { BelayError } from "@agent/contracts";
import { withoutUndefined } from "@agent/contracts/options";
import { type Definition, isFlow } from "./agent-options.ts";
import type { Profile, RuntimeOptions } from "./runtime-options.ts";

const standardProfiles = ["development", "test", "production"];

export function profileName(chosen: string | undefined): string {
  return chosen || process.env.BELAY_PROFILE || process.env.NODE_ENV || "development";
}

/** The options with the chosen profile laid over them, and no profiles left. */
export function applyProfile({ profiles, profile: chosen, ...options }: RuntimeOptions): RuntimeOptions {
  if (!profiles && !chosen) return options;
  const name = profileName(chosen);
  const known = [...new Set([...standardProfiles, ...Object.keys(profiles ?? {})])];
  // Other programs set NODE_ENV too, so an unknown name is an error only if it was given to Belay itself.
  if (!known.includes(name) && (chosen || process.env.BELAY_PROFILE)) {
    throw new BelayError("invalid_config", `There is no profile "${name}". The profiles are: ${known.join(", ")}.`);
  }
  for (const [owner, { agents = {} }] of Object.entries(profiles ?? {})) {
    const unknown = Object.keys(agents).find((agent) => !options.agents.some(({ name }) => name === agent));
    if (unknown !== undefined && options.agents.length > 0) {
      throw new BelayError(
        "invalid_config",
        `Profile "${owner}" changes an agent "${unknown}" that does not exist. Check its name.`,
      );
    }
  }

  const profile = profiles?.[name] ?? {};
  return {
    ...options,
    store: profile.store ?? options.store,
    memory: profile.memory ?? options.memory,
    sweepMs: profile.sweepMs ?? options.sweepMs,
    worker: profile.worker ?? options.worker,
    server: merged(options.server, profile.server),
    log: merged(options.log, profile.log),
    concurrency: merged(options.concurrency, profile.concurrency),
    agents: options.agents.map((agent) => withOverrides(agent, profile)),
  };
}

/** The agent's options that a profile changes field by field. It replaces any other whole. */
const mergedOptions = ["limits", "retry", "context", "settings", "approvals"];
const flowOptions = ["approvalTimeoutMs", "limits", "retry"];

function withOverrides(agent: Definition, profile: Profile): Definition {
  const change = profile.agents?.[agent.name] ?? {};
  const misplaced = isFlow(agent) && Object.keys(change).find((option) => !flowOptions.includes(option));
  if (misplaced) {
    const message = `A profile sets ${misplaced} for "${agent.name}", which is a flow. Set it for the agents that the flow runs.`;
    throw new BelayError("invalid_config", message);
  }
  const changed: Record<string, unknown> = isFlow(agent)
    ? { ...agent }
    : { ...agent, model: profile.model ?? agent.model };
  for (const [option, value] of Object.entries(withoutUndefined(change)))
    changed[option] = mergedOptions.includes(option) ? merged(changed[option] as object, value as object) : value;
  return changed as unknown as Definition;
}

function merged<T extends object>(base: T | undefined, change: T | undefined): T | undefined {
  return change ? { ...base, ...change } : base;
}
