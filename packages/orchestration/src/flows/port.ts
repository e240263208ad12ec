import type { Json, PreparedCall, RunNode, Tool } from "@agent/contracts";

/** One step, as a flow's function asks for it. */
export type Step = Pick<
  PreparedCall,
  "input" | "effect" | "timeoutMs" | "approval" | "approvalTimeoutMs" | "question" | "action"
> & {
  name: string;
  /** What must be the same whenever the flow comes to this name. */
  signature: Json;
  /** Its code, whose results are JSON text. */
  tool?: Tool;
  /** Set-up that it needs before it can run. Not called for a step that has ended. */
  load?(): Promise<void>;
  /** The `AgentPlan`s that it brings for its child and all below that, once it is loaded. That type depends on this one. */
  agents?: ReadonlyMap<string, object>;
};

/** All that a flow's function is given. The interface builds the public context on it. */
export type FlowPort = {
  /** The text of the user's last message, or the value that a parent passed. */
  input: Json;
  runId: string;
  session: string;
  scope?: string;
  data?: Json;
  /** The time that the run had been going, pauses excluded, when the last step that it was told of ended. */
  elapsedMs(): number;
  /** The run so far. It reads the store, so only a step's code may call it. */
  explain(): Promise<RunNode | undefined>;
  /** Rejects with a `BelayError` if the step failed. Never settles if the run pauses or stops first. */
  step(step: Step): Promise<Json | undefined>;
};

/** It is called afresh whenever its run continues. */
export type FlowFunction = (port: FlowPort) => Promise<Json>;
