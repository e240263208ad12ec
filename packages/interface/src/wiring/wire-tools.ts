import type { Toolset } from "@agent/capability-tools";
import { type AgentCapabilities, isBelayError, type TaskError, toTaskError, warnOnce } from "@agent/contracts";
import type { AgentPlan } from "@agent/orchestration";
import type { Permission } from "../options/guard-options.ts";
import { type AgentParts, agentCapabilities } from "./agent-capabilities.ts";
import type { AgentTools } from "./agent-tools.ts";
import { toolsWithin } from "./wire-guards.ts";

type Parts = Omit<AgentParts, "toolset" | "within"> & {
  name: string;
  settings: Omit<Toolset, "tools">;
  rules: readonly Permission[];
};

const warn = warnOnce();

/** An agent's capabilities and tools, and the means to add the tools that are listed for one run's credentials. */
export function wireTools(
  registry: AgentTools,
  { name, settings, rules, ...parts }: Parts,
): Pick<AgentPlan, "capabilities" | "toolsFor" | "ownTools"> {
  const using = (tools: AgentTools): Pick<AgentPlan, "toolsFor"> & { capabilities: AgentCapabilities } => {
    const within: AgentParts["within"] = (access) => toolsWithin(tools, name, rules, access);
    return {
      capabilities: agentCapabilities({ ...parts, toolset: { ...settings, tools }, within }),
      toolsFor: (access) => (access ? within(access) : tools).list(),
    };
  };
  const guarded = [...Object.keys(settings.approvals ?? {}), ...rules.flatMap(({ deny = [] }) => deny)];
  const list = async (...args: Parameters<AgentTools["listedFor"]>): Promise<ReturnType<typeof using>> => {
    const tools = await registry.listedFor(...args);
    // These names could not be checked at the start. It is no error, since a server may offer one tenant less.
    for (const tool of guarded.filter((tool) => !tool.includes("*") && !tools.get(tool) && tools.mayList(tool)))
      warn(
        `Agent "${name}" has an approval or a denial for "${tool}", which its servers did not list. Check the name.`,
      );
    return using(tools);
  };

  const { capabilities, toolsFor } = using(registry);
  // A run's tasks come with its own tools. But a person's edit of a call is checked outside any run, and a user's
  // executor may not pass them on.
  const execute: AgentCapabilities["execute"] = (task, options) => {
    const isListed = task.kind === "tool" && !task.purpose && registry.mayList(task.input.tool);
    if (!isListed || registry.get(task.input.tool)) return capabilities.execute(task, options);
    return list(task.input, options.signal).then(
      (own) => own.capabilities.execute(task, options),
      (cause) => {
        if (!isBelayError(cause)) throw cause;
        const error: TaskError = { ...toTaskError(cause), noEffect: true };
        return { taskId: task.id, usage: { durationMs: 0 }, status: "failure", error };
      },
    );
  };
  return {
    capabilities: { ...capabilities, execute },
    toolsFor,
    ownTools: {
      areNeeded: () => registry.differByOwner,
      mayList: (tool) => registry.mayList(tool),
      list,
      assume: (tools) => using(registry.with([{ list: () => tools.filter((tool) => registry.mayList(tool.name)) }])),
    },
  };
}
