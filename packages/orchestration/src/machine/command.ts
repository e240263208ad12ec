import type { NewEvent } from "../journal/events.ts";
import type { Ask } from "./interrupts.ts";
import type { Call, Run } from "./state.ts";

export type Work = { kind: "model"; run: Run } | { kind: "prepare" | "execute" | "reconcile"; run: Run; call: Call };

/** Something that is due, at once or from `notBefore`. */
export type Command = { notBefore?: number } & (
  | Work
  | { kind: "record"; events: NewEvent[] }
  /** Give the run its turn, under today's code. */
  | { kind: "activate"; run: Run }
  | { kind: "ask"; ask: Ask }
);

export function record(...events: NewEvent[]): Command {
  return { kind: "record", events };
}
