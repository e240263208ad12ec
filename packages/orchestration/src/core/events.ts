import type {
  Answer,
  AssistantPart,
  CloseReason,
  ContentPart,
  Ending,
  Interrupt,
  Json,
  Limits,
  Message,
  PreparedCall,
  Rates,
  ReplyProblem,
  ResourceUsage,
  RetryPolicy,
  TaskError,
  Usage,
  User,
} from "@agent/contracts";

// The stored events of every run and call. Features declare theirs in their own folders. All are a released format:
// changing what a field means needs a new version and a migration in journal/codec.ts.

/**
 * What the machine needs from a run's manifest. Events carry it as `terms`, so that folding a journal reads no blob.
 */
export type RunConfig = {
  /** The hash of the whole manifest. */
  manifest: string;
  /** The first choice of model, then its fallbacks. */
  models: PricedModel[];
  /** What the agent's model function chose, if that can be stored. The run keeps to it after a pause or a crash. */
  route?: Json;
  /** The model that writes summaries, if it is another. */
  summarizer?: PricedModel;
  /** An estimate for the instructions and tools. */
  promptTokens: number;
  /** Whether memories are looked up at the start of a run. */
  recalls?: boolean;
  /** Whether middleware must see the input before the conversation does. */
  checksInput?: boolean;
  isFlow?: true;
  approvalTimeoutMs?: number;
  limits: Limits;
  retry: RetryPolicy;
};

export type PricedModel = { name: string; price?: Rates; statesCost?: true };

export type CallResult = {
  /** For a flow's step, its value as JSON text. */
  content: ContentPart[];
  isError: boolean;
  /** The id of the artifact that holds the whole text, if `content` has only its start. */
  artifact?: string;
  untrusted?: true;
  /** The code of the error that a flow's step throws. */
  code?: string;
};

/** A flow's step that has ended. `activeMs` is how long its run had been driven by then. */
export type EndedStep = { name: string; fingerprint: string; result: CallResult; activeMs: number };

/** The run and step that a run starts from, and what it keeps of that run besides the conversation. */
export type Fork = {
  runId: string;
  /** The top-level run, if `runId` is a child of it. */
  rootRunId?: string;
  step: number;
  /** Stands for the input, if the conversation already holds it. */
  goal?: Message;
  hasCalled?: boolean;
  /** A flow's input, if that was not text. */
  value?: Json;
  /** A flow's steps that have ended, in that order. */
  settled?: EndedStep[];
  board?: { key: string; version: number; by: string; value: Json }[];
  overrides?: Overrides;
};

/** What a fork's session uses in place of the config: one model for all of its agents, and instructions for some. */
export type Overrides = { model?: string; instructions?: { agent: string; text: string }[] };

export type OfCall = { call: string; tool: string };

/** When the next attempt is due, and the random number that its jitter was worked out from. */
export type Retry = { retryAt?: number; draw?: number };

export type RunEvents = {
  /** With `consolidates`, the run distils the conversation into memories and adds nothing to it. */
  "run.queued": {
    agent: string;
    input: Message[];
    /** A chat client's id for each message of the input, or null for one that it does not show. */
    messageIds?: readonly (string | null)[];
    inputHash: string;
    traceId: string;
    scope?: string;
    user?: User;
    data?: Json;
    limits?: Limits;
    tools?: readonly string[];
    consolidates?: boolean;
    fork?: Fork;
  };
  "run.started": { terms: RunConfig };
  /** The run goes on under the current code, after a pause, a failure or a crash. */
  "run.continued": { terms: RunConfig };
  /** The run goes on with one more of Belay's own tools. */
  "run.revised": { terms: RunConfig };
  /** `reconcile` lists the calls of unknown outcome that are to be checked again. */
  "run.resumed": { limits?: Limits; reconcile?: string[] };
  /** A new driver found the run active, so whatever was running has been lost. */
  "run.recovered": object;
  "run.paused": object;
  /**
   * `suspended` marks a child that stops only because its parent failed. `retry` names the steps that resuming a flow
   * repeats.
   */
  "run.stopping": { ending: Ending; suspended?: true; retry?: string[] };
  "run.finished": { ending: Ending; usage: Usage };
};

export type LearntWindow = { model: string; window: number };

export type ModelEvents = {
  /** `readsTo` is where in its transcript a consolidation's pass ends. */
  "model.started": { step: number; attempt: number; model: string; readsTo?: number };
  "model.replied": StoredReply & { usage: ResourceUsage };
  "model.failed": Retry & {
    error: TaskError;
    usage: ResourceUsage;
    /** The model that the next attempt is made on, if it is another. */
    fallback?: string;
    /** The context window that an overflow has shown. */
    learnt?: LearntWindow;
    /** Middleware stopped the request, so it does not count as a call. */
    unsent?: true;
    /** What readers had been shown of the reply when its run was stopped. The model never sees it. */
    text?: string;
  };
  /** Readers must discard the live text of the attempt. */
  "text.retracted": object;
};

/**
 * With a `problem`, the reply cannot be used, and the model is told why. `value` is the answer as its schema read it.
 */
export type StoredReply = {
  step: number;
  content: AssistantPart[];
  finish: "stop" | "length";
  problem?: ReplyProblem;
  modelVersion?: string;
  /** The context window that the reply has stated, if it is new to the session. */
  learnt?: LearntWindow;
  value?: Json;
};

export type CallEvents = {
  /** A flow has come to a step. From here on the step is a call, and it needs no preparing. */
  "step.reached": OfCall & { prepared: PreparedCall };
  "tool.prepared": OfCall & { prepared: PreparedCall };
  /** For a write, this is the intent, and it is on disk before the tool is called. */
  "tool.started": OfCall & { attempt: number };
  /** The attempt changed nothing, or may safely be made again. */
  "tool.failed": OfCall & Retry & { error: TaskError };
  /**
   * An `invalid` call never ran. An `uncertain` one failed and may have happened. A `reused` one has an earlier round's
   * result.
   */
  "tool.finished": OfCall & { result: CallResult; durationMs: number; mark?: "invalid" | "uncertain" | "reused" };
};

export type InterruptEvents = {
  /**
   * Opening an open interrupt again replaces it. `remindAt` is when to call the application's hook again, unless it has
   * been told.
   */
  "interrupt.opened": { call: string; interrupt: Interrupt; remindAt?: number };
  /** `edited` is the answer's `input`, once converted by the tool's schema. */
  "interrupt.answered": {
    interrupt: string;
    answer: Answer;
    edited?: Pick<PreparedCall, "input" | "identity" | "transformed">;
  };
  "interrupt.closed": { interrupt: string; reason: CloseReason };
};

export type CoreEvents = RunEvents & ModelEvents & CallEvents & InterruptEvents;

/** Any one of these events, before it is given its time. `run` is empty for an event about the whole session. */
export type NewEvent<Events = CoreEvents> = {
  [Type in keyof Events]: { type: Type; run: string } & Events[Type];
}[keyof Events];

/** One type of event as it is stored. `at` is in Unix milliseconds. */
export type EventOf<Type extends keyof Events, Events = CoreEvents> = {
  type: Type;
  run: string;
  at: number;
} & Events[Type];
