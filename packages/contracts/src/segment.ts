import type { RunNode } from "./explanation.ts";
import type { ModelRequest } from "./model.ts";

/** A run's work from where it was last at rest to where it now is. */
export type Segment = {
  tree: RunNode;
  traceId: string;
  session: string;
  /** The id of the event at which it was last at rest, or 0, and the time of its next. */
  since: number;
  startedAt: string;
  /** By the `first` of their model nodes. Set only if content is wanted. */
  requests?: ReadonlyMap<number, () => ModelRequest>;
};
