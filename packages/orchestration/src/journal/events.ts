import type {
  Answer,
  AssistantPart,
  ContentPart,
  Effect,
  Ending,
  Interrupt,
  Json,
  Limits,
  Message,
  ReplyProblem,
  ResourceUsage,
  RetryPolicy,
  TaskError,
  Usage,
} from "@agent/contracts";

/** What the machine needs from a manifest, carried in the event so that folding reads no blob. */
export type Terms = { manifest: string; model: string; modelTimeoutMs: number; limits: Limits; retry: RetryPolicy };

export type Prepared = { input: Json; effect: Effect; timeoutMs: number; identity: string };
export type CallResult = { content: ContentPart[]; isError: boolean };

/** Why nobody knows whether a write happened. `repeated`: it threw earlier, and the model has asked for it again. */
export type DoubtReason = "crash" | "timeout" | "failure" | "repeated";

type OfCall = { call: string; tool: string };

type Payloads = {
  // Any process may append these five.
  "run.queued": {
    agent: string;
    input: Message[];
    /** Tells a repeated start from a conflicting one. */
    inputHash: string;
    traceId: string;
    scope?: string;
    data?: Json;
    limits?: Limits;
  };
  "run.resumed": { limits?: Limits };
  "run.stopping": { ending: Ending };
  "interrupt.answered": { interrupt: string; answer: Answer };
  /** A write's result that came after its driver had stopped waiting. */
  "tool.late": OfCall & { attempt: number; result: CallResult; durationMs: number };

  // Only the driver appends the rest, but for the `run.finished` of a run that is cancelled while not active.
  "run.started": { terms: Terms };
  /** Goes on under today's code, after a pause, a failure or a crash. */
  "run.continued": { terms: Terms };
  /** A new driver found the run active: whatever was running has been lost. */
  "run.recovered": object;
  "run.paused": object;
  "run.finished": { ending: Ending; usage: Usage };
  "model.started": { step: number; attempt: number };
  "model.replied": {
    step: number;
    content: AssistantPart[];
    finish: "stop" | "length";
    problem?: ReplyProblem;
    modelVersion?: string;
    usage: ResourceUsage;
  };
  "model.failed": { error: TaskError; usage: ResourceUsage; retryAt?: number };
  "text.retracted": object;
  "tool.prepared": OfCall & { prepared: Prepared };
  /** For a write, this is the intent, and is on disk before the tool is called. */
  "tool.started": OfCall & { attempt: number };
  /** The attempt changed nothing, or may safely be made again. */
  "tool.failed": OfCall & { error: TaskError; retryAt?: number };
  "tool.doubted": OfCall & { reason: DoubtReason; error: TaskError };
  "tool.finished": OfCall & {
    result: CallResult;
    durationMs: number;
    /** `invalid`: the call never ran, and counts as a correction. `uncertain`: a write threw, and may have happened. */
    mark?: "invalid" | "uncertain";
  };
  "interrupt.opened": { call: string; interrupt: Interrupt };
};

export type EventType = keyof Payloads;

/** An event before it is given its time. */
export type NewEvent = { [Type in EventType]: { type: Type; run: string } & Payloads[Type] }[EventType];

/** The stored format. `at` is in Unix milliseconds. A change here needs a new version and a migration in codec.ts. */
export type JournalEvent = NewEvent & { at: number };

export type EventOf<Type extends EventType> = Extract<JournalEvent, { type: Type }>;
