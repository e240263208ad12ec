import type { Ending, Interrupt, Json, Limits, Message, Usage } from "@agent/contracts";
import type { CallResult, DoubtReason, Prepared, Terms } from "../journal/events.ts";
import { type History, historyOf } from "./history.ts";
import { assertTransition, type Phase } from "./phases.ts";

/** All that a journal means so far, as plain JSON. A change of shape needs a new version in snapshot.ts. */
export type SessionState = Readonly<{
  seq: number;
  scope?: string;
  history: History;
  /** In the order queued. One that has ended stays until another takes its turn. */
  runs: readonly Run[];
  /** The run that is being driven. */
  active?: string;
  /** The run whose turn the history ends in. */
  speaker?: string;
  doubts: readonly Doubt[];
  /** News for the model, held until the history has no open call. */
  notices: readonly Notice[];
}>;

/** `identity` is that of the call that it is about. */
export type Notice = Readonly<{ message: Message; identity?: string }>;

/** The tries at one model request or one call. */
export type Attempts = Readonly<{ started: number; failed: number; retryAt?: number }>;

export type Run = Readonly<{
  id: string;
  agent: string;
  traceId: string;
  inputHash: string;
  title: string;
  queued: { seq: number; at: number };
  data?: Json;
  /** Held here until the run starts. */
  input?: readonly Message[];
  phase: Phase;
  ending?: Ending;
  /** Absent until the run starts, and whenever it must take up today's code before it goes on. */
  terms?: Terms;
  /** Those given to `start` and `resume`, which override the agent's. */
  ownLimits?: Limits;
  usage: Usage;
  steps: number;
  hasCalled: boolean;
  /** Replies in a row that could not be used, and what was wrong with the last. */
  corrections: { count: number; last?: string };
  /** Time spent active, up to the event at `clockedAt`. */
  activeMs: number;
  clockedAt: number;
  model: Attempts & { running: boolean };
  /** The calls of the last reply, until their results enter the history. */
  calls: readonly Call[];
  /** Another run has spoken since those calls, so their results can only reach the model as notices. */
  sealed: boolean;
}>;

export type Call = Readonly<{
  id: string;
  tool: string;
  arguments: string;
  idempotencyKey: string;
  status: "new" | "ready" | "running" | "unknown" | "finished";
  attempts: Attempts;
  prepared?: Prepared;
  result?: CallResult;
  invalid?: boolean;
  /** The history says that this call is pending, so the model is owed its result. */
  shownPending?: boolean;
}>;

/** A write that may have happened. It outlives its run. */
export type Doubt = Readonly<{
  call: string;
  run: string;
  tool: string;
  input: Json;
  identity: string;
  idempotencyKey: string;
  /** Absent for a write that threw: the model was told, and nobody is asked unless it tries again. */
  reason?: DoubtReason;
  interrupt?: Interrupt;
}>;

export const emptySession: SessionState = { seq: 0, history: historyOf([]), runs: [], doubts: [], notices: [] };

export function findRun(state: SessionState, id: string | undefined): Run | undefined {
  return state.runs.find((run) => run.id === id);
}

export function findCall(run: Run | undefined, id: string): Call | undefined {
  return run?.calls.find((call) => call.id === id);
}

/** For what the journal guarantees to exist. A miss means that it is damaged, or a bug. */
export function expected<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`The journal refers to ${what} that does not exist.`);
  return value;
}

/** The only way in which a run changes, so every change of phase is checked against the table. */
export function withRun(state: SessionState, run: Run, change: Partial<Run>): SessionState {
  if (change.phase) assertTransition(run.phase, change.phase);
  return { ...state, runs: state.runs.map((other) => (other.id === run.id ? { ...other, ...change } : other)) };
}
