import type { Message, RunError, TaskUnit } from "@agent/contracts";
import type { Guarded } from "../guards/guarded.ts";
import type { NewEvent } from "../journal/events.ts";
import type { Run } from "../machine/state.ts";

/** Middleware's look at an input, which needs no executor. */
export type CheckTask = Omit<TaskUnit, "kind" | "input" | "timeoutMs"> & { kind: "check"; input: readonly Message[] };

export type Task = TaskUnit | CheckTask;

/** `replacement` is what a check put in the input's place. */
export type Performed = Guarded & { replacement?: Message[] };

/** `streamed`: deltas were shown for this attempt. */
export type Finished = Performed & { task: Task; streamed: boolean; startedAt: number };

/** Nothing, if the run is already stopping for another reason. */
export function stop(run: Run, { code, message }: RunError): NewEvent[] {
  if (run.phase === "finalizing") return [];
  return [{ type: "run.stopping", run: run.id, ending: { status: "failed", error: { code, message } } }];
}
