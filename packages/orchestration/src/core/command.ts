import type { Ending, Interrupt, RunError } from "@agent/contracts";
import type { CallEvents, CallResult, NewEvent } from "./events.ts";
import { about } from "./lookups.ts";
import type { Call, Run } from "./state.ts";

export type CallWork = { kind: "prepare" | "execute" | "reconcile"; run: Run; call: Call };

/** The input of the call's child run is to be checked, so that the child can be queued. */
export type ChildWork = { kind: "delegate"; run: Run; call: Call };

/** `recall` looks memories up, and `save` stores those that a consolidation has found. */
export type MemoryWork = { kind: "recall" | "save"; run: Run };

/** A `summary` takes the place of a `model` whose history must be compacted first. */
export type ModelWork = { kind: "model" | "summary"; run: Run };

/** Work that needs a task. For `check`, middleware looks at the run's input. */
export type Work = ModelWork | CallWork | ChildWork | MemoryWork | { kind: "check"; run: Run };

/** An interrupt before it has been given its id, session and deadline. */
export type Ask = Pick<Interrupt, "kind" | "message" | "tool" | "input" | "schema"> & {
  run: string;
  call: string;
  /** The id of the open interrupt that it replaces. */
  id?: string;
  timeoutMs?: number;
};

/** Something that the driver is to do, at once or from the time `notBefore`. */
export type Command<Event = NewEvent> = { notBefore?: number } & (
  | Work
  | { kind: "record"; events: Event[] }
  /** Give the run its turn, under the current code. */
  | { kind: "activate"; run: Run }
  /**
   * See what the flow's function has come to. With `isIdle` all its steps wait, so it pauses unless it has a new one.
   */
  | { kind: "flow"; run: Run; isIdle: boolean }
  | { kind: "ask"; ask: Ask }
);

export function record<Event extends { type: string }>(...events: Event[]): Command<Event> {
  return { kind: "record", events };
}

export function stopping({ id }: Run, ending: Ending): NewEvent {
  return { type: "run.stopping", run: id, ending };
}

/** The event that fails the run, or none if it is already stopping for another reason. */
export function failing(run: Run, { code, message }: RunError): NewEvent[] {
  return run.phase === "finalizing" ? [] : [stopping(run, { status: "failed", error: { code, message } })];
}

export function fail(run: Run, error: RunError): Command {
  return record(...failing(run, error));
}

export function finishing(
  run: Run,
  call: Call,
  result: CallResult,
  durationMs = 0,
): NewEvent<Pick<CallEvents, "tool.finished">> {
  return { type: "tool.finished", ...about(run, call), result, durationMs };
}

export function starting(run: Run, call: Call): NewEvent {
  return { type: "tool.started", ...about(run, call), attempt: call.attempts.started + 1 };
}
