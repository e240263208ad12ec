import { BelayError } from "@agent/contracts";
import { subjectOf } from "@agent/contracts/options";
import { type Agent, agent, type OutputOf } from "../agent.ts";
import type { AgentOptions, Member } from "../options/agent-options.ts";

const coordination = `You coordinate workers, each of which is one of your tools. Split the request into tasks, and give each to the worker that suits it.
Call several at once when their tasks do not depend on each other. A worker knows only what its task says, and nothing of the others.
If one fails, try it another way or say what is missing. Then combine their answers into one.`;

/** An agent that splits a request between its workers and combines their answers. Its own `instructions` replace the standard ones. */
export function supervisor<Given extends AgentOptions["output"] = undefined>(
  options: Omit<AgentOptions, "output"> & { output?: Given; workers: readonly Member[] },
): Agent<OutputOf<Given>> {
  const made = agent({ ...options, instructions: options?.instructions ?? coordination });
  if (made.workers?.length) return made;
  throw new BelayError("invalid_config", `${subjectOf("supervisor", options)}: workers: give at least one agent.`);
}
