import { executeModelTask, parsers } from "@agent/capability-llm";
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
      const memory = task.purpose === "memory" ? agent.memory : undefined;
      if (task.kind === "tool") {
        // Whether a write happened must be found out even if the run may no longer make it.
        const tools = memory?.tasks ?? (task.action === "reconcile" ? agent.tools : agent.within(task.input));
        return executeToolTask(task, memory ? { tools } : { ...agent, tools }, options);
      }
      const kit = agent.modelFor(task.model);
      if (!kit) return Promise.reject(new Error(`agent "${task.agent}" has no model "${task.model}"`));
      const reading = task.purpose ? { parser: parsers.native, output: memory?.answer } : { output: agent.output };
      return executeModelTask(task, { ...kit, ...reading }, options);
    },
  };
}
