import { executeModelTask, parsers } from "@agent/capability-llm";
import { executeToolTask } from "@agent/capability-tools";
import {
  type AgentTask,
  type ExecutionResult,
  type Executor,
  isBelayError,
  type Secrets,
  toTaskError,
} from "@agent/contracts";
import { childMessages } from "../options/run-input.ts";
import type { WiredAgent } from "./wire-agent.ts";

/** Hands each task to the capability that can do it. */
export function standardExecutor(agents: Pick<ReadonlyMap<string, WiredAgent>, "get">, secrets: Secrets): Executor {
  return {
    async execute(task, options) {
      if (task.kind === "agent") return admit(task);
      const { step } = options;
      // A step's input is for the record. Its code is a closure, and takes none.
      if (task.kind === "tool" && task.purpose === "flow") {
        const input = { ...task.input, arguments: "{}", fingerprint: undefined };
        return executeToolTask({ ...task, input }, { tools: { get: () => step, list: () => [] } }, options);
      }
      const agent = (options.agent as WiredAgent | undefined) ?? agents.get(task.agent);
      if (!agent) throw new Error(`there is no agent "${task.agent}"`);
      const memory = task.purpose === "memory" ? agent.memory : undefined;
      if (task.kind === "tool") {
        // Whether a write happened must be found out even if the run may no longer make it.
        const tools = memory?.tasks ?? (task.action === "reconcile" ? agent.tools : agent.within(task.input));
        return executeToolTask(task, memory ? { tools } : { ...agent, tools, secrets }, options);
      }
      const kit = agent.modelFor(task.model);
      if (!kit) throw new Error(`agent "${task.agent}" has no model "${task.model}"`);
      const reading = task.purpose ? { parser: parsers.native, output: memory?.answer } : { output: agent.output };
      return executeModelTask(task, { ...kit, ...reading }, options);
    },
  };
}

function admit({ id: taskId, input }: AgentTask): ExecutionResult {
  const base = { taskId, usage: { durationMs: 0 } };
  try {
    return { ...base, status: "success", output: { type: "admitted", messages: childMessages(input) } };
  } catch (error) {
    if (!isBelayError(error)) throw error;
    return { ...base, status: "failure", error: toTaskError(error) };
  }
}
