import type { Schema } from "@agent/capability-tools";
import type { Effect, Json, Reconciliation, RunOptions, ToolContext } from "@agent/contracts";
import type { FlowPort } from "@agent/orchestration";
import type { Member } from "../options/agent-options.ts";
import type { Stored } from "./stored.ts";

/** The options of a flow's step. They mean what a tool's options of the same names do. */
export type StepOptions = {
  /**
   * Whether the step can safely be tried again. Default: `write`, which is never attempted twice without a decision.
   */
  effect?: Effect;
  /**
   * What the step depends on. A reviewer is shown it, and a run that resumes with a different one fails with
   * `flow_changed`.
   */
  input?: unknown;
  /** How long one attempt may take. Default: 60,000. */
  timeoutMs?: number;
  /** Pauses the run until a person approves the step. Default: false. */
  needsApproval?: boolean;
  /** Finds out whether a write happened, when a crash or a timeout has left its outcome unknown. */
  reconcile?(context: ToolContext): Reconciliation | Promise<Reconciliation>;
  /**
   * How long a write may still take effect after an attempt ends, so how long a "no" from `reconcile` must hold.
   * Default: 30,000.
   */
  settleMs?: number;
};

type ChildOptions = Pick<RunOptions, "limits">;

type ForwardOptions = ChildOptions & {
  /** Text that is added to the child's input. */
  note?: string;
};

type AskOptions<Reply> = {
  /** A zod schema or a JSON Schema that the reply must fit. Default: text. */
  schema?: Schema<Reply>;
  /** How long to wait for a reply before the step fails. Default: no limit. */
  timeoutMs?: number;
};

type WriteOptions = {
  /** The version that was read. Leave it out for a new key. */
  version?: number;
};

/**
 * What a flow's function is given. Each method is a step, whose `name` must be unique in the run. A step that fails
 * rejects with a `BelayError`. A step that is waiting when the run pauses never settles, so no `catch` or `finally`
 * sees a pause.
 */
export type FlowContext = Pick<FlowPort, "runId" | "session" | "scope" | "user" | "data"> & {
  /** Runs `work` once. Its value is stored, and comes back as JSON gives it. A generator is run to its end, and its last value counts. `work` may not use the context. */
  step<Value>(
    name: string,
    work: (context: ToolContext) => Value | Promise<Value>,
    options?: StepOptions,
  ): Promise<Stored<Value>>;
  /** Inside a step, this is `credential` of the step's own context. Between steps it rejects. */
  credential(name: string): Promise<string>;
  /** Runs a child on this input alone, and gives its output. An agent reads a value as JSON, and a flow gets it as it is. */
  run<Output = string>(name: string, agent: Member<Output>, input: unknown, options?: ChildOptions): Promise<Output>;
  /** Runs a child on the flow's own input, attachments included, in view of the conversation so far. */
  forward<Output = string>(name: string, agent: Member<Output>, options?: ForwardOptions): Promise<Output>;
  /**
   * Pauses the run until a person replies, and gives the reply. If a zod refinement refuses the reply, the person is
   * asked again.
   */
  ask<Reply = string>(name: string, question: string, options?: AskOptions<Reply>): Promise<Reply>;
  /** Waits for `ms` milliseconds. The time is journalled, so the wait survives a restart. */
  sleep(name: string, ms: number): Promise<void>;
  /** Versioned entries that the run and its children share. */
  board: {
    /** Gives the entry, with its version and who wrote it, or undefined if there is none. */
    read(name: string, key: string): Promise<{ value: Json; version: number; by: string } | undefined>;
    /** Stores the value, and gives its new version. Rejects with `conflict` if the entry is not at `version`. */
    write(name: string, key: string, value: unknown, options?: WriteOptions): Promise<number>;
  };
};
