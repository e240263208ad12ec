import type {
  ContentPart,
  Ending,
  Interrupt,
  Json,
  Limits,
  Message,
  PreparedCall,
  Round,
  Usage,
  User,
} from "@agent/contracts";
import type { CallResult, RunConfig } from "./events.ts";
import { type History, historyOf } from "./history.ts";
import { keyedBy, noItems, type Paged } from "./paged.ts";
import { assertTransition, type Phase } from "./phases.ts";

// The state that a journal folds to, as plain JSON. A feature adds optional fields of its own to these records, and
// declares them in its own folder. Any change of shape needs a new version in journal/snapshot.ts.

export type SessionState = Readonly<{
  /** How many events have been applied. */
  seq: number;
  scope?: string;
  /** The id of the user of the session's first run. A session whose first run had no user never gets an owner. */
  owner?: string;
  /** Where the session came from, unless it began here. An imported session can only be read. */
  origin?: "fork" | "imported";
  conversation: Conversation;
  /** The top-level runs, in the order queued. One that has ended stays until another takes its turn. */
  runs: readonly Run[];
  /**
   * Their descendants, parents first. One stays until its parent has its result, or for as long as it could be resumed.
   */
  children: Paged<Run>;
  /** The id of the top-level run that is being driven. */
  active?: string;
  interrupts: Paged<OpenInterrupt>;
}>;

/** One conversation with a model: the session's, or a child run's own. */
export type Conversation = Readonly<{
  /** The messages that the model sees. Those that have been compacted are only in the journal. */
  history: History;
  /** The id of the run whose turn the history ends in. */
  speaker?: string;
  /** The start of the conversation's first request. */
  opening?: string;
  /** The calls that changed something or were denied, those of child runs too. */
  writes: readonly Write[];
  /**
   * Whether the model has ever been told that a call is pending. It stays set, so the tools offered change only once.
   */
  hasShownPending?: boolean;
  /** Messages for the model that wait until the history has no open call. */
  notices: readonly Notice[];
}>;

/** A run goes from one input to one outcome. These fields are common to every kind of run. */
export type Run = Readonly<{
  /** Each kind has more fields in here, which its folder under kinds/ declares. */
  kind: { type: "agent" | "flow" | "consolidation" };
  id: string;
  agent: string;
  traceId: string;
  /** The run's first event. `inputHash` tells a repeated start from a conflicting one. */
  queued: { seq: number; at: number; inputHash: string };
  goal: Goal;
  user?: User;
  data?: Json;
  /** The tools that the run was started with, if it may not use all of its agent's. */
  tools?: readonly string[];
  /** The input waits here until the run has started and middleware has passed it. */
  input?: readonly Message[];
  phase: Phase;
  ending?: Ending;
  /** Absent until the run starts, and whenever it must take up the current code before it goes on. */
  config?: RunConfig;
  /** The limits given to `start` and `resume`, which override the agent's. */
  ownLimits?: Limits;
  usage: Usage;
  steps: number;
  /** How often the run has been taken over from a stopped process since its last reply or result. */
  recoveries: number;
  /** How long the run has been driven, counted up to the time `at`. */
  elapsed: { ms: number; at: number };
  /** The attempts at this step's model request. */
  model: Attempts & { running: boolean };
  /** The calls of the last reply, until their results enter the history. For a flow, its open steps. */
  calls: Paged<Call>;
  /** Another run has spoken since `calls` were made, so their results can only reach the model as notices. */
  sealed: boolean;
  /** Set for a child run. `call` is the parent's call that it serves, `timeoutMs` is that call's, and `root` is the top-level run. */
  parent?: Readonly<{ run: string; call: string; root: string; round?: Round; timeoutMs?: number }>;
}>;

/** The user's last message in a run's input. `value` is the input as data, if it was not text. */
export type Goal = Readonly<{ text: string; attachments?: readonly ContentPart[]; value?: Json }>;

export type Call = Readonly<{
  id: string;
  tool: string;
  /** JSON text: as the model wrote it, until the call is prepared or edited. */
  arguments: string;
  idempotencyKey: string;
  /** A call is `waiting` for a person, `delegated` to a child run, and `unknown` if it may or may not have happened. */
  status: "new" | "ready" | "waiting" | "running" | "delegated" | "sleeping" | "unknown" | "finished";
  attempts: Attempts;
  prepared?: PreparedCall;
  /** The call was ready when its run last stopped. It is prepared again only once the calls before it have ended. */
  carriedOver?: boolean;
  /** A person has changed its arguments, which the model is told with the result. */
  isEdited?: boolean;
  /** The call has run and gave this result, which the model may not see yet. */
  withheld?: CallResult;
  /** The result of an earlier attempt that turned out to have happened. No other attempt may follow. */
  lateResult?: CallResult;
  result?: CallResult;
  /** The call never ran, because its tool or its arguments were wrong. */
  invalid?: boolean;
  /** The history says that this call is pending, so the model is owed its result. */
  shownPending?: boolean;
  withdrawn?: boolean;
}>;

/** The tries at one model request or one call. The next is not due before `retryAt`. */
export type Attempts = Readonly<{ started: number; failed: number; retryAt?: number }>;

/** `input` and `result` are shortened. */
export type Write = Readonly<{ call: string; tool: string; status: "done" | "denied"; input: string; result: string }>;

/** `identity` is set if the notice gives a call's result, and is that call's. */
export type Notice = Readonly<{ message: Message; identity?: string[] }>;

/** `call` is empty if the interrupt is about a whole run. `expiresAt` is in Unix milliseconds. */
export type OpenInterrupt = Readonly<{ interrupt: Interrupt; call: string; expiresAt?: number }>;

export const emptyConversation: Conversation = { history: historyOf([]), writes: [], notices: [] };

export const emptySession: SessionState = {
  seq: 0,
  conversation: emptyConversation,
  runs: [],
  children: noItems,
  interrupts: noItems,
};

export const childrenById = keyedBy<Run>(({ id }) => id);
export const callsById = keyedBy<Call>(({ id }) => id);
export const interruptsById = keyedBy<OpenInterrupt>(({ interrupt }) => interrupt.id);

/** The only way in which a run changes, so every change of phase is checked against the table of transitions. */
export function withRun<R extends Run>(state: SessionState, run: R, change: Partial<NoInfer<R>>): SessionState {
  if (change.phase) assertTransition(run.phase, change.phase);
  const changed = (other: Run): Run => (other.id === run.id ? { ...other, ...change } : other);
  if (run.parent) return { ...state, children: childrenById.change(state.children, run.id, changed) };
  return { ...state, runs: state.runs.map(changed) };
}

/** Changes one call. A run that was paused is due again, since the change may be what it was waiting for. */
export function withCall<C extends Call>(
  state: SessionState,
  run: Run,
  call: C,
  change: Partial<NoInfer<C>>,
): SessionState {
  const calls = callsById.change(run.calls, call.id, (current) => ({ ...current, ...change }));
  return withRun(state, run, run.phase === "awaiting_answer" ? { calls, phase: "awaiting_tools" } : { calls });
}

export function withConversation<C extends Conversation = Conversation>(
  state: SessionState,
  change: Partial<NoInfer<C>>,
): SessionState {
  return { ...state, conversation: { ...state.conversation, ...change } };
}
