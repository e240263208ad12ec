import type { ExecutionResult, RunError, TaskUnit } from "@agent/contracts";
import type { NewEvent } from "../journal/events.ts";
import type { Run } from "../machine/state.ts";

/** `streamed`: deltas were shown for this attempt. */
export type Finished = { task: TaskUnit; result: ExecutionResult; streamed: boolean; startedAt: number };

/** Nothing, if the run is already stopping for another reason. */
export function stop(run: Run, { code, message }: RunError): NewEvent[] {
  if (run.phase === "finalizing") return [];
  return [{ type: "run.stopping", run: run.id, ending: { status: "failed", error: { code, message } } }];
}
