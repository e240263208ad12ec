import type { Answer, Ids, Json, RunEvent } from "@agent/contracts";
import type { CallResult, CoreEvents, EventOf } from "./events.ts";
import type { Call, OpenInterrupt, Run, SessionState } from "./state.ts";

/**
 * What one part of the machine does with events. `Own` are the events that it adds, and `Heard` those of other features
 * that it reacts to. Every function here must be pure. machine/features.ts lists all such parts.
 */
export type Feature<Own = object, Heard = object> = {
  events?: { [Type in keyof Own]: EventRule<EventOf<Type, Own>> };
  /** Reactions, called once the event's own rule has been applied. */
  on?: { [Type in keyof (CoreEvents & Heard)]?: Reaction<EventOf<Type, CoreEvents & Heard>> };
  /** Called when any event has given a call its result. `call` is as it was before that. */
  onResult?: (state: SessionState, run: Run, call: Call, result: CallResult) => SessionState;
};

/** `before` is how things stood before the event. */
export type Reaction<Event> = (
  state: SessionState,
  run: Run,
  event: Event,
  before: { state: SessionState; run: Run },
) => SessionState;

/** All that Belay needs to know about one type of event. */
export type EventRule<Event> = {
  /** The fields without which a stored event counts as damaged. */
  required: readonly (keyof Event)[];
  apply?(state: SessionState, run: Run, event: Event): SessionState;
  /** In place of `apply`, for an event whose run need not be in the state. */
  applyToSession?(state: SessionState, event: Event): SessionState;
  /** The event shows that a driver was at work, so the time since the last such event counts as the run's. */
  countsTime?: true;
  /** Whether the event must be on disk before anything follows it. `state` is the one after it. */
  mustSync?(state: SessionState, event: Event): boolean;
  /** What a run's readers are told. `inputOf` gives the final arguments of a call. */
  toPublic?(event: Event, inputOf: (call: string) => Json | undefined): PublicBody | undefined;
  /** A line for the run's tree, for an event that has no node of its own there. */
  note?(event: Event): string | undefined;
};

/** A public event, without its place in the journal. */
export type PublicBody = {
  [Type in RunEvent["type"]]: Pick<Extract<RunEvent, { type: Type }>, "type" | "data">;
}[RunEvent["type"]];

/**
 * How one kind of interrupt acts on its run or call. Each function is given the state with the interrupt already added
 * or removed.
 */
export type InterruptKind = {
  /** The answers that fit it, and what to tell someone who gives another. */
  answers: readonly Answer["type"][];
  advice: string;
  opened(state: SessionState, open: OpenInterrupt): SessionState;
  answered(state: SessionState, open: OpenInterrupt, event: EventOf<"interrupt.answered">): SessionState;
  expired?(state: SessionState, open: OpenInterrupt): SessionState;
  /** Whether an answer would still change anything. */
  isNeeded(state: SessionState, open: OpenInterrupt): boolean;
};

/**
 * What the machine is given from outside when it turns a task's result into events, since it reads no clock and does no
 * I/O.
 */
export type Environment = {
  now: number;
  ids: Ids;
  random(): number;
  /** Stores a text with the events, and returns its id. */
  artifact(text: string): string;
};
