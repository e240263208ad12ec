import { executeToolTask } from "@agent/capability-tools";
import {
  type AgentCapabilities,
  type AgentTask,
  type Credentials,
  type ExecutionResult,
  type Executor,
  isBelayError,
  toTaskError,
} from "@agent/contracts";
import { childMessages } from "../options/run-input.ts";

/** Hands each task to the capabilities of its agent. If a user's wrapper has not passed those on, they are found by name. */
export function standardExecutor(
  capabilitiesOf: (agent: string) => AgentCapabilities | undefined,
  credentials?: Credentials,
): Executor {
  return {
    async execute(task, options) {
      if (task.kind === "agent") return admit(task);
      const { step } = options;
      // A step's input is for the record. Its code is a closure, and takes none.
      if (task.kind === "tool" && task.purpose === "flow") {
        const input = { ...task.input, arguments: "{}", fingerprint: undefined };
        return executeToolTask(
          { ...task, input },
          { tools: { get: () => step, list: () => [] }, credentials },
          options,
        );
      }
      const agent = options.agent ?? capabilitiesOf(task.agent);
      if (!agent) throw new Error(`there is no agent "${task.agent}"`);
      return agent.execute(task, options);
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
