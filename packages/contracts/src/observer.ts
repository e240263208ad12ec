import type { RunEvent } from "./run-event.ts";

/** Where an event happened. `step` is the latest step of its run. */
export type Observed = {
  session: string;
  scope?: string;
  /** The id of the run's user. */
  user?: string;
  traceId: string;
  agent: string;
  step: number;
};

type Watch<Type extends RunEvent["type"]> = (event: Extract<RunEvent, { type: Type }>, about: Observed) => unknown;

/**
 * Receives a copy of each event that this process stores, in order. A run never waits for an observer, and is not
 * affected if one throws.
 */
export interface Observer {
  /** Called when a step makes its first attempt at the model. */
  onStepStart?: Watch<"model.started">;
  /** Called when an attempt at a step's model request has finished or failed. */
  onModelCall?: Watch<"model.finished" | "model.failed">;
  /** Called when an attempt at a tool call, or at a flow's step, starts. */
  onToolCall?: Watch<"tool.started">;
  /** Called when a tool call, or a flow's step, has its result. */
  onToolResult?: Watch<"tool.finished">;
  /** Called when a step's reply and all of its calls have ended, with the event that ended the last of them. */
  onStepEnd?: Watch<RunEvent["type"]>;
  /** Called for every event, including live text deltas. */
  onEvent?: Watch<RunEvent["type"]>;
}
