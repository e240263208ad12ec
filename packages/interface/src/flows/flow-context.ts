import type { Schema } from "@agent/capability-tools";
import type { Effect, Json, Limits, Reconciliation, ToolContext } from "@agent/contracts";
import type { FlowPort } from "@agent/orchestration";
import type { Member } from "../options/agent-options.ts";
import type { Stored } from "./stored.ts";

/** As a tool's options of these names. */
export type StepOptions = {
  /** Default: `write`, which is never attempted twice without a decision. */
  effect?: Effect;
  /** What the step depends on. A reviewer is shown it, and a run that resumes with another fails with `flow_changed`. */
  input?: unknown;
  timeoutMs?: number;
  needsApproval?: boolean;
  reconcile?(context: ToolContext): Reconciliation | Promise<Reconciliation>;
  settleMs?: number;
};

/**
 * Each method is a step, and its `name` must be unique in the run. One that fails rejects with a `BelayError`.
 * One that is waiting when the run pauses never settles, so no `catch` or `finally` sees a pause.
 */
export type FlowContext = Pick<FlowPort, "runId" | "session" | "scope" | "data"> & {
  /** Runs `work` once. Its value is stored, and comes back as JSON gives it. `work` may not use the context. */
  step<Value>(
    name: string,
    work: (context: ToolContext) => Value | Promise<Value>,
    options?: StepOptions,
  ): Promise<Stored<Value>>;
  /** Runs a child on this input alone, and gives its output. An agent reads a value as JSON, and a flow gets it as it is. */
  run<Output = string>(
    name: string,
    agent: Member<Output>,
    input: unknown,
    options?: { limits?: Limits },
  ): Promise<Output>;
  /** Runs a child on the flow's own input, attachments included, in view of the conversation so far. `note` is added to the input. */
  forward<Output = string>(
    name: string,
    agent: Member<Output>,
    options?: { note?: string; limits?: Limits },
  ): Promise<Output>;
  /** Pauses for a person's reply, and asks again if a zod refinement refuses it. */
  ask<Reply = string>(
    name: string,
    question: string,
    options?: { schema?: Schema<Reply>; timeoutMs?: number },
  ): Promise<Reply>;
  sleep(name: string, ms: number): Promise<void>;
  board: {
    read(name: string, key: string): Promise<{ value: Json; version: number; by: string } | undefined>;
    /** Gives the new version. Rejects with `conflict` unless `version` is the entry's, or the key is new and it is left out. */
    write(name: string, key: string, value: unknown, options?: { version?: number }): Promise<number>;
  };
};
