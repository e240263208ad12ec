import type { RunError } from "@agent/contracts";
import type { NewEvent } from "../journal/events.ts";
import type { Ask } from "./interrupts.ts";
import type { Call, Run } from "./state.ts";

export type CallWork = { kind: "prepare" | "execute" | "reconcile"; run: Run; call: Call };

/** The call's child is to be admitted. */
export type ChildWork = { kind: "delegate"; run: Run; call: Call };

/** `recall` looks memories up, and `save` stores those that a consolidation has found. */
export type MemoryWork = { kind: "recall" | "save"; run: Run };

/** Middleware looks at the run's input. */
export type CheckWork = { kind: "check"; run: Run };

/** A `summary` is never decided on: the driver puts it before a `model` whose history must be compacted. */
export type Work =
  { kind: "model"; run: Run } | { kind: "summary"; run: Run } | CallWork | ChildWork | MemoryWork | CheckWork;

/** Something that is due, at once or from `notBefore`. */
export type Command = { notBefore?: number } & (
  | Work
  | { kind: "record"; events: NewEvent[] }
  /** Give the run its turn, under today's code. */
  | { kind: "activate"; run: Run }
  /** See what the flow's function has come to. `isIdle`: its steps all wait, so if it has come to nothing new, it pauses. */
  | { kind: "flow"; run: Run; isIdle: boolean }
  | { kind: "ask"; ask: Ask }
);

export function record(...events: NewEvent[]): Command {
  return { kind: "record", events };
}

export function fail(run: Run, error: RunError): Command {
  return record({ type: "run.stopping", run: run.id, ending: { status: "failed", error } });
}
