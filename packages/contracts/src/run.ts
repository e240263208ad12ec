import type { Json } from "./json.ts";
import type { User } from "./user.ts";

/** The most that a run may use. A run that reaches a limit fails, and can be resumed with a higher one. */
export type Limits = {
  /** The most model replies in one run. Default: 10. For a flow, the most steps. Default: 1,000. */
  steps?: number;
  /** The most calls to models, including retries. */
  modelCalls?: number;
  /** The most tokens, input and output together. */
  tokens?: number;
  /** The most that model calls may cost, in US dollars. */
  costUsd?: number;
  /** The longest running time. Time spent queued, paused or crashed does not count. */
  durationMs?: number;
  /** How many times in a row the model is told that its reply cannot be used. Default: 3. */
  corrections?: number;
  /** How many times in a row the same call may give the same result. Asking again then fails with `stuck_in_loop`. No default. */
  repeats?: number;
  /** The most levels of child runs below this one. Default: 5. */
  depth?: number;
};

/**
 * How transient failures are retried. `attempts` includes the first one. The wait between attempts grows from `baseMs`
 * up to `maxMs`.
 */
export type RetryPolicy = { attempts: number; baseMs: number; maxMs: number };

/** What a run and its children have used. */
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

/**
 * A person's answer to an interrupt, with who gave it in `by`. An approval takes `approve` or `deny`, an unknown
 * outcome takes `happened` or `not-happened`, and a question takes `reply`.
 */
export type Answer = { by?: string } & (
  | { type: "approve"; input?: unknown }
  | { type: "deny"; reason?: string }
  | { type: "happened"; output?: unknown }
  | { type: "not-happened" }
  | { type: "reply"; value: unknown }
);

/** Why an interrupt no longer needs an answer. `stopped` means that its run was cancelled or failed. */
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

/** How a run ended, or that it has paused. If a flow is sleeping, `wakesAt` is when it goes on. */
export type Outcome<T = string> = RunFacts & (Ending<T> | { status: "paused"; wakesAt?: string });

export type RunStatus = "queued" | "running" | Outcome["status"];

/** A run as it stands. `updatedAt` is its last change of status, and its `usage` counts the calls that have ended since. */
export type RunInfo = (Outcome<Json> | (RunFacts & { status: "queued" | "running" })) & {
  agent: string;
  scope?: string;
  /** The id of the run's user. */
  user?: string;
  traceId: string;
  /** The start of the input's text. */
  title: string;
  createdAt: string;
  updatedAt: string;
  /** Set if the run is queued or running, but no process is working on its session. `resume` continues it. */
  stalled?: true;
  /** Set if the run has been cancelled and has yet to end, as while a write that has started is let finish. */
  cancelling?: true;
  /** Set if the run was imported from a recording. It can be read and forked, but never resumed. */
  imported?: true;
  /** Set if the run distils its session into memories, and is no part of the conversation. */
  consolidates?: true;
};

export type RunOptions = {
  /** The conversation to continue, or to start under this name. Default: a new session. */
  session?: string;
  /**
   * The run's id, which makes starting it idempotent. Using an existing id returns that run, or throws `conflict` if
   * the input differs.
   */
  runId?: string;
  /** The tenant that the session belongs to. */
  scope?: string;
  /** Who the run is for. It is stored in the journal, and given to instructions, tools, hooks and flows. */
  user?: User;
  /**
   * Makes `session` and `runId` names of the run's scope, or of its user, so that others may choose the same ones. The
   * handle has the stored ids, and `runtime.locate` finds them again. By default, they are the stored ids themselves.
   */
  namespace?: "scope" | "user";
  /**
   * A chat client's id for each message of the input, in order, which the chat's history gives back. Null marks a
   * message that the history leaves out.
   */
  messageIds?: readonly (string | null)[];
  /** Limits for this run. Each one replaces the agent's limit of the same name. */
  limits?: Limits;
  /** What the client says, such as the page that is open. It is stored in the journal, and given to instructions and tools. */
  data?: Json;
  /**
   * The names of the only tools that the run may use. `*` stands for any text. Default: all that its permissions allow.
   */
  tools?: readonly string[];
};

/** Whether an unfinished run could go on with the agents and tools as they are now, for example after a deploy. */
export type RunCheck = {
  runId: string;
  session: string;
  agent: string;
  status: RunStatus;
  verdict: "resumes" | "needs-approval" | "cannot-continue";
  reasons: string[];
};

/** A session in a list. `agent`, `title` and `status` are those of its latest run. */
export type SessionInfo = {
  session: string;
  scope?: string;
  /** The id of the session's owner, who is the user of its first run. */
  user?: string;
  agent: string;
  title: string;
  status: RunStatus;
  updatedAt: string;
};
