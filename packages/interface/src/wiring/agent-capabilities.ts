import { executeModelTask, parsers } from "@agent/capability-llm";
import { executeToolTask, type Toolset } from "@agent/capability-tools";
import type { Access, AgentCapabilities, OutputSchema } from "@agent/contracts";
import type { WiredModels } from "./wire-models.ts";

export type AgentParts = Pick<WiredModels, "modelFor"> & {
  /** All of the agent's tools, with its rules for approving them. */
  toolset: Toolset;
  /** The tools that a run with this access may use. */
  within(access: Access): Toolset["tools"];
  output?: OutputSchema;
  /** The tools that carry out memory tasks, and the schema of a consolidation's answer. */
  memory?: { tools: Toolset["tools"]; answer: OutputSchema };
};

/** Gives each of one agent's tasks to the capability that can do it: its models, its tools or its memory. */
export function agentCapabilities({ modelFor, toolset, within, output, memory: own }: AgentParts): AgentCapabilities {
  return {
    tool: (name) => toolset.tools.get(name),
    execute(task, options) {
      const memory = task.purpose === "memory" ? own : undefined;
      if (task.kind === "tool") {
        if (memory) return executeToolTask(task, memory, options);
        // Whether a write happened must be found out even if the run may no longer make it.
        const tools = task.action === "reconcile" ? toolset.tools : within(task.input);
        return executeToolTask(task, { ...toolset, tools }, options);
      }
      const kit = modelFor(task.model);
      if (!kit) throw new Error(`agent "${task.agent}" has no model "${task.model}"`);
      const reading = task.purpose ? { parser: parsers.native, output: memory?.answer } : { output };
      return executeModelTask(task, { ...kit, ...reading }, options);
    },
  };
}
