import type { Json } from "./json.ts";

export type Limits = {
  /** Model replies in one run. Default: 10. For a flow, its steps. Default: 1,000. */
  steps?: number;
  /** Attempts, retries included. */
  modelCalls?: number;
  /** Input and output together. */
  tokens?: number;
  costUsd?: number;
  /** Time spent running: not queued, paused or crashed. */
  durationMs?: number;
  /** How many times in a row the model is told that its reply cannot be used. Default: 3. */
  corrections?: number;
  /** How many times in a row the same call may give the same result. Asking again then fails with `stuck_in_loop`. No default. */
  repeats?: number;
  /** Levels of child runs below this one. Default: 5. */
  depth?: number;
};

/** `attempts` includes the first. */
export type RetryPolicy = { attempts: number; baseMs: number; maxMs: number };

export type Usage = {
  modelCalls: number;
  toolCalls: number;
  inputTokens: number;
  outputTokens: number;
  /** Null when a call's price or usage is not known. */
  costUsd: number | null;
};

/** A question to a person. */
export type Interrupt = {
  id: string;
  kind: "approval" | "unknown-outcome" | "question";
  message: string;
  session: string;
  runId: string;
  rootRunId: string;
  tool?: string;
  /** The call's arguments. For an approval, exactly those that would run. */
  input?: unknown;
  /** The JSON Schema that a question's reply must fit. */
  schema?: object;
  expiresAt?: string;
};

export type Answer = { by?: string } & (
  | { type: "approve"; input?: unknown }
  | { type: "deny"; reason?: string }
  | { type: "happened"; output?: unknown }
  | { type: "not-happened" }
  | { type: "reply"; value: unknown }
);

/** Why an interrupt needs no answer any more. `stopped`: its run was cancelled or failed. */
export type CloseReason = "expired" | "withdrawn" | "stopped" | "reconciled" | "late-result";

export type RunError = { code: string; message: string };

/** How a run ended. A failed one can be resumed. `output` is text, unless the agent has a schema for it. */
export type Ending<T = Json> =
  { status: "done"; output: T } | { status: "failed"; error: RunError } | { status: "cancelled" };

/**
 * A call that is not a read, and what became of it. `input` is its final arguments.
 * `failed` and `denied` changed nothing, `pending` has no result yet, and `unknown` may have taken effect.
 */
export type RunAction = {
  callId: string;
  tool: string;
  input: Json;
  status: "done" | "failed" | "denied" | "pending" | "unknown" | "undone";
};

type RunFacts = {
  runId: string;
  session: string;
  usage: Usage;
  interrupts: Interrupt[];
  /** What the run and its children really did, in order. It comes from the journal, and not from the model's words. */
  actions: RunAction[];
};

/** `wakesAt` is when a flow's sleep ends. */
export type Outcome<T = string> = RunFacts & (Ending<T> | { status: "paused"; wakesAt?: string });

export type RunStatus = "queued" | "running" | Outcome["status"];

/** A run as it stood at its last change of status. */
export type RunInfo = (Outcome<Json> | (RunFacts & { status: "queued" | "running" })) & {
  agent: string;
  scope?: string;
  traceId: string;
  /** The start of the input's text. */
  title: string;
  createdAt: string;
  updatedAt: string;
  /** Queued or running, but no process is driving its session. `resume` continues it. */
  stalled?: true;
  /** It came from a recording, and can be read and forked but never goes on. */
  imported?: true;
};

export type RunOptions = {
  /** Default: a new session. */
  session?: string;
  /** Starting an existing id again returns that run, or throws `conflict` if the input differs. */
  runId?: string;
  /** The tenant or user that the session belongs to. */
  scope?: string;
  limits?: Limits;
  /** Journalled, and given to instructions and tools. */
  data?: Json;
  /** The only tools that it may use, by name. `*` stands for any text. Default: all that its permissions allow. */
  tools?: readonly string[];
};

/** What today's agents and tools would mean for an unfinished run. */
export type RunCheck = {
  runId: string;
  session: string;
  agent: string;
  status: RunStatus;
  verdict: "resumes" | "needs-approval" | "cannot-continue";
  reasons: string[];
};

/** `agent`, `title` and `status` are those of its latest run. */
export type SessionInfo = {
  session: string;
  scope?: string;
  agent: string;
  title: string;
  status: RunStatus;
  updatedAt: string;
};
