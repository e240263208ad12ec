import type {
  CallPart,
  ContentPart,
  Ending,
  Interrupt,
  Json,
  KnownResult,
  Limits,
  Message,
  PreparedCall,
  Round,
  RunError,
  Usage,
} from "@agent/contracts";
import type { Receipt } from "../features/receipt/receipt-state.ts";
import type { CallResult, Cut, DoubtReason, Fork, Held, ShelvedWrites, Terms } from "../journal/events.ts";
import { type History, historyOf } from "./history.ts";
import { assertTransition, type Phase } from "./phases.ts";

/** One conversation: the session's, or a child run's own. */
export type Conversation = Readonly<{
  /** What the model sees. What has been compacted is only in the journal. */
  history: History;
  /** The size of the history's first `length` messages: as a vendor counted it, where one has, and as estimated. */
  measured: { length: number; tokens: number; estimate: number };
  /** `head` is how many messages open the history: those that were pinned, and last the note. */
  compacted: { count: number; head: number; summary: string; shelved?: ShelvedWrites };
  /** The start of its first request. */
  opening?: string;
  /** Calls that changed something or were denied, its children's too. Pending and unknown ones are in `runs` and `doubts`. */
  writes: readonly Write[];
  /** The history holds a pending result. It stays set, so that the tools offered change only once. */
  hasShownPending?: boolean;
  /** News for the model, held until the history has no open call. */
  notices: readonly Notice[];
  holdsUntrusted?: boolean;
}>;

/** All that a journal means so far, as plain JSON. A change of shape needs a new version in snapshot.ts. */
export type SessionState = Conversation &
  Readonly<{
    seq: number;
    scope?: string;
    /** In a fork, every call that is not a read asks first. An imported session is only ever read. */
    origin?: "fork" | "imported";
    /** The windows that overflows have shown, by model. */
    windows: Readonly<Record<string, number>>;
    hasArtifacts?: boolean;
    /** The tool that gave any run the first untrusted result. It outlasts compaction, since a summary can carry an instruction. */
    untrusted?: string;
    /** A guard has refused a reply. The model still sees that, and readers of the conversation must not. */
    hasRefusedReply?: boolean;
    /** The latest reads of children and flows, for hooks to hold an answer against. */
    innerReads?: readonly KnownResult[];
    /** How much of the history has been distilled into memories. */
    consolidated: number;
    /** The top-level runs, in the order queued. One that has ended stays until another takes its turn. */
    runs: readonly Run[];
    /** Their descendants, parents first. One stays until its parent has its result, or for as long as it could be resumed. */
    children: readonly Run[];
    /** The top-level run that is being driven. */
    active?: string;
    /** The run whose turn the history ends in. */
    speaker?: string;
    doubts: readonly Doubt[];
    interrupts: readonly OpenInterrupt[];
    /** Set while the conversation is a child's, and then holds the session's own. See tree.ts. */
    outer?: Conversation & { speaker?: string };
  }>;

/** `input` and `result` are shortened. */
export type Write = Readonly<{ call: string; tool: string; status: "done" | "denied"; input: string; result: string }>;

/** `identity` is that of the call that it is about. */
export type Notice = Readonly<{ message: Message; identity?: string[] }>;

/** Times are in Unix milliseconds. `reminder` is there until the application's hook has been told. */
export type OpenInterrupt = Readonly<{
  interrupt: Interrupt;
  call: string;
  expiresAt?: number;
  reminder?: { at: number; count: number };
}>;

/** The tries at one model request or one call. */
export type Attempts = Readonly<{ started: number; failed: number; retryAt?: number }>;

export type Spend = Readonly<{ tokens: number; costUsd: number }>;

/** `failed` counts for the model in use. `givenUp` has a code for each that was given up in this step. */
export type ModelAttempts = Attempts &
  Readonly<{
    running: boolean;
    reserved?: Spend;
    summarizing?: Cut;
    givenUp?: readonly { model: string; code: string }[];
  }>;

export type Run = Readonly<{
  id: string;
  agent: string;
  traceId: string;
  inputHash: string;
  /** The text of the user's last message in the input. */
  goal: string;
  /** That message's images and files. */
  attachments?: readonly ContentPart[];
  queued: { seq: number; at: number };
  data?: Json;
  tools?: readonly string[];
  /** Kept here until the run has started and middleware has passed it. */
  input?: readonly Message[];
  /** What a guard has asked a person about. */
  held?: Held & { status: "new" | "asked" | "approved" | "denied" };
  phase: Phase;
  ending?: Ending;
  /** Absent until the run starts, and whenever it must take up today's code before it goes on. */
  terms?: Terms;
  /** The `route` of its last terms. */
  route?: Json;
  /** Those given to `start` and `resume`, which override the agent's. */
  ownLimits?: Limits;
  usage: Usage;
  /** What counts against its limits: `usage`, with estimates for calls that are running or were never reported. */
  spent: Spend;
  steps: number;
  hasCalled: boolean;
  /** Replies in a row that could not be used, and what was wrong with the last. */
  corrections: { count: number; last?: string };
  /** The middleware that has answered `correct`, by name. */
  correctedBy?: readonly string[];
  streak?: Streak;
  receipt?: Receipt;
  /** Takeovers since the last reply or result. */
  recoveries: number;
  /** Time spent active, up to the event at `clockedAt`. */
  activeMs: number;
  clockedAt: number;
  /** Which of its terms' models is in use. */
  choice: number;
  model: ModelAttempts;
  /** The model has refused the request as too large, so the history must shrink first. */
  overflow?: RunError;
  /** The step before which it was last compacted. */
  compactedAt?: number;
  /** Memories have been looked up for it. */
  hasRecalled?: boolean;
  consolidation?: Consolidation;
  /** The calls of the last reply, until their results enter the history. */
  calls: readonly Call[];
  /** Another run has spoken since those calls, so their results can only reach the model as notices. */
  sealed: boolean;
  /** Set for a child, as is `conversation`. */
  parent?: Readonly<{ run: string; call: string; root: string; round?: Round }>;
  conversation?: Conversation;
  /** A child's input, if that was not text. */
  value?: Json;
  /** It failed only because its parent did, or is to be tried again, so it goes on when its parent does. */
  suspended?: boolean;
  /** The agent that takes over once the reply's calls have their results. It stays set until that one has begun. */
  handsTo?: string;
  flow?: Flow;
  /** Kept here until a forked run has started. */
  fork?: Fork;
  /** What its rounds have changed so far. */
  ledger?: readonly Deed[];
  /** A root's, for its whole tree. */
  board?: readonly BoardEntry[];
}>;

/** The calls of a run's latest reply, and how many times in a row they have given `results`. */
export type Streak = Readonly<{
  calls: readonly Pick<CallPart, "name" | "arguments">[];
  results: readonly (CallResult | undefined)[];
  count: number;
  isTold?: boolean;
}>;

/** A flow's open steps are its run's `calls`. */
export type Flow = Readonly<{
  input: readonly Message[];
  /** The conversation as it was before the input. */
  earlier: Conversation;
  /** In the order that they ended, which is the order in which the flow's function is told. */
  settled: History<Settled>;
  retry?: readonly string[];
}>;

/** `activeMs` is its run's when it ended. One that failed keeps its call, to be tried again. */
export type Settled = Readonly<{
  name: string;
  fingerprint: string;
  result: CallResult;
  activeMs: number;
  call?: Call;
}>;

/** `round` is its number, or else the id of the child under which it was done. `input` is shortened. */
export type Deed = Readonly<{ round: string; tool: string; identity: string[]; input: string; result: CallResult }>;

export type BoardEntry = Readonly<{ key: string; version: number; by: string; value: Json }>;

/** A run that distils the conversation reads its transcript in passes, each as long as fits in a request. */
export type Consolidation = Readonly<{
  /** How many characters the finished passes have read, and the memories that they stored. */
  read: number;
  stored: readonly Json[];
  /** Of this pass, as they come: the memories that bear on it, where it ends, and what the model made of it. */
  known?: string;
  readsTo?: number;
  facts?: Json;
}>;

export type Call = Readonly<{
  id: string;
  tool: string;
  /** As the model wrote them, until they are prepared or edited. */
  arguments: string;
  idempotencyKey: string;
  /** `waiting` is for an approval or a reply, `delegated` for its `child`, and `sleeping` for `wakesAt`. */
  status: "new" | "ready" | "waiting" | "running" | "delegated" | "sleeping" | "unknown" | "finished";
  child?: string;
  wakesAt?: number;
  attempts: Attempts;
  prepared?: PreparedCall;
  /** Its tool has changed since it was first prepared. */
  toolChanged?: boolean;
  /**
   * Set once a person has been asked, after which only an approval lets it run. `granted` is what that covers.
   * `drifts`: it has been asked again for its transform alone. One that reads the clock would be asked for ever.
   */
  approval?: {
    granted?: Pick<PreparedCall, "input" | "fingerprint" | "transformed">;
    edited?: boolean;
    drifts?: boolean;
  };
  /** The model asked for it having read an untrusted result of this tool. */
  afterUntrusted?: string;
  /** It has run, and its result waits for a person. */
  held?: { result: CallResult; message: string };
  /** It was ready when its run last stopped, and is prepared again only when its turn comes. */
  carriedOver?: boolean;
  /** An earlier attempt turned out to have happened, so there must be no other. */
  lateResult?: CallResult;
  withdrawn?: boolean;
  result?: CallResult;
  invalid?: boolean;
  /** The history says that this call is pending, so the model is owed its result. */
  shownPending?: boolean;
}>;

/** A call that may have happened. It outlives its run, and no two have the same `idempotencyKey`. */
export type Doubt = Readonly<{
  call: string;
  run: string;
  /** Set if `run` is a child. */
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
  /** Absent while nobody needs to know: the model was told, and nothing is done unless it asks for the call again. */
  reason?: DoubtReason;
  /** What is due: `reconcile` from `at`, a question to a person, or the retry that a person allowed at `at`. */
  next?: { step: "reconcile" | "ask" | "retry"; at: number };
  /** Why a person must answer, beyond the reason. */
  obstacle?: { kind: "running" } | { kind: "reconcile-failed"; problem: string };
  /** The id of its open interrupt. */
  interrupt?: string;
}>;

export const emptySession: SessionState = {
  seq: 0,
  history: historyOf([]),
  measured: { length: 0, tokens: 0, estimate: 0 },
  compacted: { count: 0, head: 0, summary: "" },
  writes: [],
  windows: {},
  consolidated: 0,
  runs: [],
  children: [],
  doubts: [],
  interrupts: [],
  notices: [],
};

export function findRun(state: SessionState, id: string | undefined): Run | undefined {
  return state.runs.find((run) => run.id === id) ?? state.children.find((run) => run.id === id);
}

export function findCall(run: Run | undefined, id: string): Call | undefined {
  return run?.calls.find((call) => call.id === id);
}

export function findInterrupt(state: SessionState, id: string): OpenInterrupt | undefined {
  return state.interrupts.find(({ interrupt }) => interrupt.id === id);
}

export function findDoubt(state: SessionState, idempotencyKey: string): Doubt | undefined {
  return state.doubts.find((doubt) => doubt.idempotencyKey === idempotencyKey);
}

export function isSameCall(a: { identity?: string[] } | undefined, b: { identity: string[] }): boolean {
  return a?.identity?.some((hash) => b.identity.includes(hash)) ?? false;
}

export function isUnfinished(call: Call): boolean {
  return call.status !== "finished";
}

/** For what the journal guarantees to exist. A miss means that it is damaged, or a bug. */
export function expected<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`The journal refers to ${what} that does not exist.`);
  return value;
}

/** The only way in which a run changes, so every change of phase is checked against the table. */
export function withRun(state: SessionState, run: Run, change: Partial<Run>): SessionState {
  if (change.phase) assertTransition(run.phase, change.phase);
  const changed = (other: Run): Run => (other.id === run.id ? { ...other, ...change } : other);
  return run.parent ? { ...state, children: state.children.map(changed) } : { ...state, runs: state.runs.map(changed) };
}
