import { executeModelTask } from "@agent/capability-llm";
import { executeToolTask } from "@agent/capability-tools";
import type { Executor, Secrets } from "@agent/contracts";
import type { WiredAgent } from "./wire-agent.ts";

/** Hands each task to the capability that can do it. */
export function standardExecutor(agents: readonly WiredAgent[], secrets: Secrets): Executor {
  const byName = new Map(agents.map((agent) => [agent.name, { ...agent, secrets }]));
  return {
    execute(task, options) {
      const agent = byName.get(task.agent);
      if (!agent) return Promise.reject(new Error(`there is no agent "${task.agent}"`));
      return task.kind === "model" ? executeModelTask(task, agent, options) : executeToolTask(task, agent, options);
    },
  };
}
