import type { Json, PreparedCall, TaskError } from "@agent/contracts";
import type { CallResult, OfCall } from "../../core/events.ts";
import { about, expected, findCall, findRun, isSameCall, preparedOf } from "../../core/lookups.ts";
import type { Call, Run, SessionState } from "../../core/state.ts";

/** A call that may or may not have happened. It outlives its run, and no two have the same `idempotencyKey`. */
export type UnknownOutcome = Readonly<{
  call: string;
  run: string;
  /** The top-level run, if `run` is a child. */
  root?: string;
  tool: string;
  input: Json;
  identity: string[];
  idempotencyKey: string;
  attempt: number;
  /** When the outcome became unknown. */
  since: number;
  /** The attempt is known to be running up to this time. */
  runningUntil?: number;
  /**
   * `paused`: the attempt was running when last heard of, and its process sends no heartbeat until one is requested.
   * `requested`: `runningUntil` is only the time by which that heartbeat must come.
   */
  heartbeats?: "paused" | "requested";
  /** Absent while nobody needs to know the outcome: the model has been told, and has not asked for the call again. */
  reason?: UnknownReason;
  /** What is due: `reconcile` from `at`, a question to a person, or the retry that a person allowed at `at`. */
  next?: { step: "reconcile" | "ask" | "retry"; at: number };
  /** Why `reconcile` could not settle it, for the person who is asked. */
  obstacle?: { kind: "running" } | { kind: "reconcile-failed"; problem: string };
  /** The id of its open interrupt. */
  interrupt?: string;
}>;

/** `repeated` means that the call threw earlier, and the model has asked for it again. */
export type UnknownReason = "crash" | "timeout" | "failure" | "repeated";

/** What a tool's `reconcile` said. */
export type Finding =
  | { happened: true; result: CallResult }
  /**
   * With `againAt`, it was asked too soon. With `running`, the attempt has yet to end. With neither, the write is due
   * again.
   */
  | { happened: false; againAt?: number; running?: boolean }
  /** It could not tell. `problem` is its error if it failed, and `absent` means that the tool has no `reconcile`. */
  | { happened: null; problem?: string; absent?: boolean };

/** A repeated call takes over the key and the count of attempts of the earlier one, so these two name one attempt. */
type OfAttempt = { key: string; attempt: number };

export type UnknownOutcomeEvents = {
  /** The call's outcome has become unknown. */
  "tool.doubted": OfCall & { reason: UnknownReason; error: TaskError; runningUntil?: number };
  "tool.reconciled": OfCall & { finding: Finding };
  /** A write's result has come after its driver stopped waiting. */
  "tool.late": OfCall & OfAttempt & { result: CallResult; durationMs: number };
  /**
   * A write that no driver waits for counts as running up to `until`. Once it has ended, that is the event's own time.
   */
  "tool.lingering": OfAttempt & { until: number; heartbeats?: UnknownOutcome["heartbeats"] };
};

export type UnknownOutcomeState = SessionState & { unknownOutcomes?: readonly UnknownOutcome[] };

export function unknownOutcomesIn({ unknownOutcomes = [] }: UnknownOutcomeState): readonly UnknownOutcome[] {
  return unknownOutcomes;
}

export function findUnknown(state: SessionState, idempotencyKey: string): UnknownOutcome | undefined {
  return unknownOutcomesIn(state).find((unknown) => unknown.idempotencyKey === idempotencyKey);
}

/** The unknown outcome of an earlier call that is the same as this one. */
export function findSameUnknown(state: SessionState, prepared: PreparedCall): UnknownOutcome | undefined {
  return unknownOutcomesIn(state).find((unknown) => isSameCall(unknown, prepared));
}

export function unknownOf(state: SessionState, call: Call): UnknownOutcome {
  return expected(findUnknown(state, call.idempotencyKey), "an unknown outcome");
}

export function newUnknown(run: Run, call: Call, since: number): UnknownOutcome {
  const { input, identity } = preparedOf(call);
  const { idempotencyKey, attempts } = call;
  return {
    ...about(run, call),
    root: run.parent?.root,
    input,
    identity,
    idempotencyKey,
    attempt: attempts.started,
    since,
  };
}

/** Adds the record, or replaces the one with its key. */
export function withUnknown(state: SessionState, unknown: UnknownOutcome): UnknownOutcomeState {
  return { ...state, unknownOutcomes: [...unknownOutcomesIn(withoutUnknown(state, unknown)), unknown] };
}

export function withoutUnknown(state: SessionState, { idempotencyKey }: UnknownOutcome | Call): UnknownOutcomeState {
  return { ...state, unknownOutcomes: unknownOutcomesIn(state).filter((one) => one.idempotencyKey !== idempotencyKey) };
}

/** The run that still holds the call open, if any does. */
export function ownerOf(state: SessionState, unknown: UnknownOutcome): Run | undefined {
  const run = findRun(state, unknown.run);
  return findCall(run, unknown.call)?.status === "unknown" ? run : undefined;
}

/** Whether the attempt must be taken to be running, because its process has said so or has yet to be asked. */
export function isStillRunning({ runningUntil = 0, heartbeats }: UnknownOutcome, at: number): boolean {
  return heartbeats === "paused" || runningUntil > at;
}

/**
 * The id of the top-level run that the run `id` belongs to. A child that has left the state may be known from an
 * unknown outcome.
 */
export function rootIdOf(state: SessionState, id: string): string {
  return findRun(state, id)?.parent?.root ?? unknownOutcomesIn(state).find(({ run }) => run === id)?.root ?? id;
}
