import { BelayError } from "@agent/contracts";
import { subjectOf } from "@agent/contracts/options";
import { supervisorInstructions } from "@agent/orchestration/patterns";
import { type Agent, agent, type OutputOf } from "../agent.ts";
import type { AgentOptions, Member } from "../options/agent-options.ts";

/** An agent that splits a request between its workers and combines their answers. Its own `instructions` replace the standard ones. */
export function supervisor<Given extends AgentOptions["output"] = undefined>(
  options: Omit<AgentOptions, "output"> & { output?: Given; workers: readonly Member[] },
): Agent<OutputOf<Given>> {
  const made = agent({ ...options, instructions: options?.instructions ?? supervisorInstructions });
  if (made.workers?.length) return made;
  throw new BelayError("invalid_config", `${subjectOf("supervisor", options)}: workers: give at least one agent.`);
}
