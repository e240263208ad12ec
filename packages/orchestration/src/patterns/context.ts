import type { Json, Limits, Round, RunNode } from "@agent/contracts";

/** The name of an agent that the runtime has, or a definition, which a pattern passes on without reading it. */
export type AgentRef = string | { name: string };

/**
 * All that a pattern may do. Each method that takes a `step` is a journalled step of that name: when the run resumes,
 * it gives its stored value and does not run again.
 */
export type PatternContext = {
  /** The text of the user's last message, or the value that a parent passed. */
  input: Json;
  /** How long the run had been going, pauses excluded, when its latest step ended. */
  elapsedMs(): number;
  /** The tree of the run so far. It reads the store, so only the code of a step may call it. */
  explain(): Promise<RunNode | undefined>;
  /** Runs code that changes nothing, and stores its value. `ms` is its timeout. */
  read<Value>(step: string, work: (context: { signal: AbortSignal }) => Promise<Value>, ms?: number): Promise<Value>;
  /** Runs a child on the flow's own input, with `note` added, in view of the conversation so far. */
  forward(step: string, agent: AgentRef, options?: { note?: string }): Promise<unknown>;
  /** Runs a child on a value that a model wrote. The value is never taken for a list of messages, whatever its shape. */
  pass(step: string, agent: AgentRef, value: unknown): Promise<Json>;
  /** Runs a child as one of several tries at the same work: on `task` alone if there is one, and else as `forward` does. */
  round(step: string, agent: string, how: Round & { note?: string; task?: string; limits?: Limits }): Promise<Json>;
  /** The agents' names and descriptions, a line for each, for a model to read. It is the step "roster". */
  roster(agents: readonly string[]): Promise<string>;
};
