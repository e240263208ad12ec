import {
  type ExecuteOptions,
  type ExecutionResult,
  type Executor,
  type Message,
  type RunError,
  textOf,
} from "@agent/contracts";
import { failing } from "../../core/command.ts";
import { cancelledError } from "../../core/errors.ts";
import type { CallResult } from "../../core/events.ts";
import type { Environment } from "../../core/feature.ts";
import { about } from "../../core/lookups.ts";
import { isGoingOn } from "../../core/phases.ts";
import type { Call, Run } from "../../core/state.ts";
import type { Charge, GuardEvent, Held, RequestChange } from "./guards.ts";
import type { Guarding } from "./hooks.ts";

// What middleware has made of a task, and the events that record that.

/** One attempt at a task, with the executor that carries it out and the middleware that guards it. */
export type GuardedAttempt<Task> = { executor: Executor; task: Task; guarding: Guarding; options: ExecuteOptions };

/** A task's result after middleware has run, with what else the journal must record about the hooks. */
export type Guarded = {
  result: ExecutionResult;
  charges?: Charge[];
  change?: RequestChange;
  /** What a hook has put in the place of a run's input. */
  replacement?: Message[];
  /** A hook has changed the reply or the result. */
  altered?: boolean;
  /** Readers were shown live text that differs from the final reply, and must discard it. */
  retracts?: boolean;
  /** The live text that readers were shown, unless a hook had yet to check it. It is stored if the run is stopping. */
  shown?: string;
  /** The model was never called. */
  unsent?: true;
  /**
   * A person must approve before the run goes on. For `afterModel`, the reply is added to this when the event is made.
   */
  asks?: Exclude<Held, { hook: "afterModel" }> | (Pick<Held, "message" | "input"> & { hook: "afterModel" });
  /** The tool ran, and `result` only says that its own was withheld. */
  withheld?: { result: CallResult } & ({ block: RunError } | { asks: string; block?: undefined });
};

/**
 * The result of a task that a hook blocked. If the task was aborted, the hook was only cut short, so the result is
 * `cancelled`.
 */
export function blocked(
  { taskId, usage }: Pick<ExecutionResult, "taskId" | "usage">,
  block: RunError,
  signal: AbortSignal,
): ExecutionResult {
  if (!signal.aborted) return { taskId, usage, status: "failure", error: { class: "fatal", ...block, noEffect: true } };
  return { taskId, usage, status: "cancelled", error: cancelledError };
}

/** The events that go before any task's own: what its hooks used, and what they changed. */
export function hookEvents({ id: run }: Run, { charges = [], change, altered }: Omit<Guarded, "result">): GuardEvent[] {
  const events: GuardEvent[] = charges.map((usage) => ({ type: "guard.charged", run, usage }));
  if (change) events.push({ type: "request.changed", run, change });
  if (altered) events.push({ type: "guard.altered", run });
  return events;
}

/** The events for middleware's look at a run's input. */
export function afterCheck(run: Run, { result, asks, replacement }: Guarded): GuardEvent[] {
  if (!isGoingOn(run)) return [];
  if (result.status !== "success") return failing(run, result.error);
  if (asks?.hook === "onInput") return [{ type: "guard.held", run: run.id, held: asks }];
  return [{ type: "input.checked", run: run.id, input: replacement }];
}

/** The events for a tool's result that a hook has withheld. `usual` are those for the stand-in that says so. */
export function afterWithholding<Event extends { type: string }>(
  run: Run,
  call: Call,
  { result, withheld }: Required<Pick<Guarded, "result" | "withheld">>,
  usual: Event[],
  env: Environment,
): (Event | GuardEvent)[] {
  const { block } = withheld;
  if (!block) {
    if (result.status !== "success" || !isGoingOn(run)) return usual;
    const message = `${withheld.asks} The call has run. Approve to show the model its result.`;
    const { durationMs } = result.usage;
    return [{ type: "tool.held", ...about(run, call), result: withheld.result, message, durationMs }];
  }
  // A read is made again when the run is resumed. Anything else has happened, so its result is kept for people to look
  // at.
  if (call.prepared?.effect === "read")
    return [{ type: "tool.failed", ...about(run, call), error: { class: "fatal", ...block } }, ...failing(run, block)];
  const kept = `The call has run, and its result is the artifact ${env.artifact(textOf(withheld.result.content))}.`;
  const hasStopped = usual.some(({ type }) => type === "run.stopping");
  return hasStopped ? usual : [...usual, ...failing(run, { ...block, message: `${block.message} ${kept}` })];
}
