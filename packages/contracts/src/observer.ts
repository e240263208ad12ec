import type { RunEvent } from "./run-event.ts";

/** Where an event belongs. `step` is its run's latest. */
export type Observed = { session: string; scope?: string; traceId: string; agent: string; step: number };

type Watch<Type extends RunEvent["type"]> = (event: Extract<RunEvent, { type: Type }>, about: Observed) => unknown;

/** Told of what this process stores, in order, and given copies. No run waits for it, or hears of its failure. */
export interface Observer {
  /** A step's first attempt at the model. */
  onStepStart?: Watch<"model.started">;
  /** Each attempt at a step's request, once it has ended. */
  onModelCall?: Watch<"model.finished" | "model.failed">;
  /** Each attempt at a call, or at a flow's step. */
  onToolCall?: Watch<"tool.started">;
  onToolResult?: Watch<"tool.finished">;
  /** The reply and all of its calls have ended. It is given the event that ended the last. */
  onStepEnd?: Watch<RunEvent["type"]>;
  /** Every event, deltas too. */
  onEvent?: Watch<RunEvent["type"]>;
}
