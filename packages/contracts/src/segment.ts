import type { RunNode } from "./explanation.ts";
import type { ModelRequest } from "./model.ts";

/**
 * One stretch of a run's work, as telemetry exports it: from when the run was queued or last stopped, until it paused
 * or ended.
 */
export type Segment = {
  tree: RunNode;
  traceId: string;
  session: string;
  /**
   * `since` is the id of the event that ended the previous segment, or 0. `startedAt` is the time of the event after
   * it.
   */
  since: number;
  startedAt: string;
  /** Rebuilds each model request, by the `first` of its model node. Set only if spans are to hold content. */
  requests?: ReadonlyMap<number, () => ModelRequest>;
};
