import type { TaskError } from "./error.ts";
import type { Json } from "./json.ts";
import type { Message } from "./message.ts";
import type { Answer, CloseReason, Ending, Interrupt, Usage } from "./run.ts";
import type { ResourceUsage } from "./task.ts";

type Call = { callId: string; tool: string };
type None = Record<string, never>;

type RunEventData = {
  /** For a child run, `callId` is the parent's call or step that started it. `messageIds` is the run's option. */
  "run.queued": { agent: string; input: Message[]; callId?: string; messageIds?: readonly (string | null)[] };
  /** `model` is empty for a flow. */
  "run.started": { model: string };
  /** The run goes on after a crash, a pause or a failure. */
  "run.resumed": { model: string };
  /** The run goes on under another agent. */
  "run.handed": { agent: string };
  "run.paused": None;
  "run.finished": Ending & { usage: Usage };
  "model.started": { step: number; attempt: number; model: string };
  "text.delta": { text: string };
  "reasoning.delta": { text: string };
  /** Discard every delta since the last `model.started`. */
  "text.retracted": None;
  "model.finished": {
    step: number;
    text: string;
    reasoning: string;
    calls: (Call & { arguments: string })[];
    finish: "stop" | "length";
    /** Why the model was asked to try again. */
    problem?: string;
    modelVersion?: string;
    usage: ResourceUsage;
  };
  /**
   * `fallback` is set if the next attempt uses another model. `text` is the reply so far, if its run was stopped in the
   * middle of it and no middleware checks replies. It is no part of the history.
   */
  "model.failed": { error: TaskError; usage: ResourceUsage; retryAt?: string; fallback?: string; text?: string };
  /**
   * `usage` is that of the model that wrote the summary. If that model failed, `error` says why, and rules made the
   * summary.
   */
  "context.compacted": {
    reason: "threshold" | "overflow";
    method: "model" | "rules" | "none";
    tokensBefore: number;
    tokensAfter: number;
    summary: string;
    usage?: ResourceUsage;
    error?: TaskError;
  };
  /**
   * Later requests have notes in place of pieces of the history that the model would not take. `pieces` describes each,
   * and `code` is that of the error that they caused.
   */
  "context.omitted": { code: string; pieces: string[] };
  /** `text` is what the model is shown, and is empty if nothing new was found. */
  "memory.recalled": { text: string; error?: TaskError };
  "tool.started": Call & { input: Json; attempt: number };
  /** An attempt at a call failed without giving the model a result. `retryAt` is set if it will be tried again. */
  "tool.failed": Call & { error: TaskError; retryAt?: string };
  /** `output` is the text that the model is given. If it had to be cut short, `artifact` is the id of the full text. */
  "tool.finished": Call & { output: string; artifact?: string; isError: boolean; durationMs: number; reused?: true };
  /**
   * `happened` is null if the tool's `reconcile` could not tell. `retryAt` is set if it is too soon to be sure, and
   * says when `reconcile` is called again.
   */
  "tool.reconciled": Call & { happened: boolean | null; output?: string; retryAt?: string };
  /** `callId` is missing if a guard asks about an input or a reply. */
  "interrupt.opened": { interrupt: Interrupt; callId?: string };
  "interrupt.answered": { interruptId: string; answer: Answer };
  "interrupt.closed": { interruptId: string; reason: CloseReason };
};

/**
 * Something that happened in a run. Stored events have an `id`, and deltas, which are only sent live, have none. Later
 * versions may add types, so skip those that you do not know.
 */
export type RunEvent = {
  [Type in keyof RunEventData]: {
    type: Type;
    id?: string;
    at: string;
    runId: string;
    parentRunId?: string;
    data: RunEventData[Type];
  };
}[keyof RunEventData];

/** Something that happened to a session's conversation, and belongs to no run. `runs` are those that were taken back. */
type ConversationEvent = { id: string; at: string; runId?: undefined } & (
  | { type: "session.cleared"; data: None }
  | { type: "session.rewound"; data: { runs: string[] } }
);

/** What the reader of a whole session is told. */
export type SessionEvent = RunEvent | ConversationEvent;
