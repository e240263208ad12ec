import { BelayError } from "@agent/contracts";
import { type Definition, isFlow } from "./agent-options.ts";
import type { ContextOptions } from "./context-options.ts";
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
  // NODE_ENV serves other programs too, so only a name that was meant for Belay must exist.
  if (!known.includes(name) && (chosen || process.env.BELAY_PROFILE)) {
    throw new BelayError("invalid_config", `There is no profile "${name}". The profiles are: ${known.join(", ")}.`);
  }
  for (const [owner, { agents = {} }] of Object.entries(profiles ?? {})) {
    const stray = Object.keys(agents).find((agent) => !options.agents.some(({ name }) => name === agent));
    if (stray !== undefined && options.agents.length > 0) {
      throw new BelayError(
        "invalid_config",
        `Profile "${owner}" changes an agent "${stray}" that does not exist. Check its name.`,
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
    agents: options.agents.map((agent) => tuned(agent, profile)),
  };
}

function tuned(agent: Definition, profile: Profile): Definition {
  const change = profile.agents?.[agent.name] ?? {};
  const common = {
    approvalTimeoutMs: change.approvalTimeoutMs ?? agent.approvalTimeoutMs,
    limits: merged(agent.limits, change.limits),
    retry: merged(agent.retry, change.retry),
  };
  if (isFlow(agent)) {
    const stray = Object.keys(change).find((option) => !(option in common));
    if (stray === undefined) return { ...agent, ...common };
    const message = `A profile sets ${stray} for "${agent.name}", which is a flow. Set it for the agents that the flow runs.`;
    throw new BelayError("invalid_config", message);
  }
  return {
    ...agent,
    ...common,
    model: change.model ?? profile.model ?? agent.model,
    parser: change.parser ?? agent.parser,
    // Validation has made an object of each.
    context: merged(agent.context as ContextOptions | undefined, change.context as ContextOptions | undefined),
    memory: change.memory ?? agent.memory,
    instructions: change.instructions ?? agent.instructions,
    settings: merged(agent.settings, change.settings),
    approvals: merged(agent.approvals, change.approvals),
  };
}

function merged<T extends object>(base: T | undefined, change: T | undefined): T | undefined {
  return change ? { ...base, ...change } : base;
}
