import type { ExecutionResult, Message, RunError } from "@agent/contracts";
import type { CallResult } from "../../core/events.ts";
import type { Charge, Held, RequestChange } from "./guards.ts";

/** A task's result once middleware has had its say, and what else the journal must be told of that. */
export type Guarded = {
  result: ExecutionResult;
  charges?: Charge[];
  change?: RequestChange;
  /** What a hook has put in the place of a run's input. */
  replacement?: Message[];
  /** A hook has changed the reply or the result. */
  altered?: boolean;
  /** The live text was not that of the reply as it now stands. */
  retracts?: boolean;
  /** The model was never called. */
  unsent?: true;
  /** A person must approve before the run goes on. The driver completes a held reply. */
  asks?: Exclude<Held, { hook: "afterModel" }> | (Pick<Held, "message" | "input"> & { hook: "afterModel" });
  /** The tool ran, and `result` only says that its own was withheld. */
  withheld?: { result: CallResult } & ({ block: RunError } | { asks: string; block?: undefined });
};

/** A hook that was cut short by cancelling has not blocked anything. */
export function blocked(
  { taskId, usage }: Pick<ExecutionResult, "taskId" | "usage">,
  block: RunError,
  signal: AbortSignal,
): ExecutionResult {
  if (!signal.aborted) return { taskId, usage, status: "failure", error: { class: "fatal", ...block, noEffect: true } };
  return { taskId, usage, status: "cancelled", error: { class: "fatal", code: "cancelled", message: "Cancelled." } };
}
