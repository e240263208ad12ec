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
  ModelRequest,
  PreparedCall,
  Rates,
  ReplyProblem,
  ResourceUsage,
  RetryPolicy,
  TaskError,
  Usage,
} from "@agent/contracts";

/** What the machine needs from a manifest, carried in the event so that folding reads no blob. */
export type Terms = {
  manifest: string;
  /** The first choice, then its fallbacks. */
  models: { name: string; price?: Rates }[];
  /** What the agent's function chose, if that can be stored. The run keeps to it after a pause or a crash. */
  route?: Json;
  /** The model that writes summaries, if it is another. */
  summarizer?: { name: string; price?: Rates };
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

/** With an `artifact`, `content` holds only the start of the text. A flow's step has its value as JSON text, or an error's `code`. */
export type CallResult = {
  content: ContentPart[];
  isError: boolean;
  artifact?: string;
  untrusted?: true;
  code?: string;
};

/** What was sent in place of a request. A pair stands for that range of the request's own messages. */
export type RequestChange = Partial<Omit<ModelRequest, "messages">> & {
  messages: (Message | [number, number])[];
  /** The fields that were left out. */
  without?: string[];
};

export type KeptStep = { name: string; fingerprint: string; result: CallResult; activeMs: number };

/** What a fork's session starts with: the conversation as it stood, and what was known about it. */
export type KeptConversation = {
  history: Message[];
  compacted: { count: number; head: number; summary: string; shelved?: ShelvedWrites };
  writes: { call: string; tool: string; status: "done" | "denied"; input: string; result: string }[];
  opening?: string;
  hasShownPending?: boolean;
  holdsUntrusted?: boolean;
  untrusted?: string;
  hasArtifacts?: boolean;
};

/** Where a run was forked from, and what it keeps of that run besides the conversation. */
export type Fork = {
  runId: string;
  step: number;
  /** Stands for the input, if the conversation already holds it. */
  goal?: Message;
  hasCalled?: boolean;
  /** A flow's input, if that was not text. */
  value?: Json;
  /** A flow's steps that have ended, in that order. */
  settled?: KeptStep[];
  board?: { key: string; version: number; by: string; value: Json }[];
};

/** What a person must approve before a run goes on. `input` is what they are shown. */
export type Held = { message: string; input: Json } & (
  | { hook: "onInput"; messages?: Message[] }
  /** `digest` is of the request, which is sent only if it is still the same. */
  | { hook: "beforeModel"; digest: string }
  | { hook: "afterModel"; reply: Omit<Payloads["model.replied"], "usage"> }
  /** A flow's output, which is `input`. */
  | { hook: "onOutput" }
);

/** Where a history is to be compacted, and how much room there is for what stands in for the rest. Sizes are in tokens. */
export type Cut = {
  reason: "threshold" | "overflow";
  /** The first message that is kept, and the earlier ones that are kept too. */
  from: number;
  pinned: number[];
  /** The length to which the texts of kept results and messages are cut, if they must be. */
  trimTo?: number;
  summaryTokens: number;
  writesTokens: number;
  tokensBefore: number;
};

/** Writes that no longer fit in the model's view: how many of each tool, and the artifact that lists them. */
export type ShelvedWrites = { counts: Record<string, number>; artifact: string };

/** Why nobody knows whether a write happened. `repeated`: it threw earlier, and the model has asked for it again. */
export type DoubtReason = "crash" | "timeout" | "failure" | "repeated";

/** What `reconcile` said. `problem` is why it could say nothing, if it failed. */
export type Finding =
  | { happened: true; result: CallResult }
  /** With `againAt`, it was asked too soon. With `running`, the attempt has yet to end. With neither, the write is due again. */
  | { happened: false; againAt?: number; running?: boolean }
  /** `absent`: the tool has no `reconcile`. */
  | { happened: null; problem?: string; absent?: boolean };

type OfCall = { call: string; tool: string };
/** A repeated call takes over the key and the count of the one that it stands in for, so these name one attempt. */
type OfAttempt = { key: string; attempt: number };

type Payloads = {
  // Any process may append these.
  "run.queued": {
    agent: string;
    input: Message[];
    /** Tells a repeated start from a conflicting one. */
    inputHash: string;
    traceId: string;
    scope?: string;
    data?: Json;
    limits?: Limits;
    tools?: readonly string[];
    /** The run distils the conversation into memories, and adds nothing to it. */
    consolidates?: boolean;
    fork?: Fork;
  };
  /** The first event of a fork's session. Its `run` is empty. */
  "session.forked": { conversation: KeptConversation };
  /** The last event of a session that came from a recording. Its `run` is empty. */
  "session.imported": object;
  /** The conversation starts afresh. Its `run` is empty. */
  "session.cleared": object;
  /** `reconcile` lists the calls in doubt that are to be checked again. */
  "run.resumed": { limits?: Limits; reconcile?: string[] };
  /** `suspended`: a child stops only because its parent failed, and goes on when that does. `retry` names a flow's failed steps that resuming tries again. */
  "run.stopping": { ending: Ending; suspended?: true; retry?: string[] };
  /** `edited` is the answer's `input`, converted. */
  "interrupt.answered": {
    interrupt: string;
    answer: Answer;
    edited?: Pick<PreparedCall, "input" | "identity" | "transformed">;
  };
  "interrupt.closed": { interrupt: string; reason: CloseReason };
  /** The application's hook has been told. */
  "interrupt.announced": { interrupt: string };
  /** A write's result that came after its driver had stopped waiting. */
  "tool.late": OfCall & OfAttempt & { result: CallResult; durationMs: number };
  /** A write that nobody waits for counts as running up to `until`. Once it has ended, that is the event's own time. */
  "tool.lingering": OfAttempt & { until: number };

  // Only the driver appends the rest, but for the `run.finished` of a run that is cancelled while not active.
  "run.started": { terms: Terms };
  /** Its `run` is the child. */
  "child.queued": { parent: string; call: string; agent: string; input: Message[] };
  "run.handed": { agent: string };
  /** A flow has come to a step, which is a call from here on. */
  "step.reached": OfCall & { prepared: PreparedCall };
  "board.written": { key: string; value: Json };
  /** Goes on under today's code, after a pause, a failure or a crash. */
  "run.continued": { terms: Terms };
  /** Goes on with one more of Belay's own tools. */
  "run.revised": { terms: Terms };
  /** A new driver found the run active: whatever was running has been lost. */
  "run.recovered": object;
  "run.paused": object;
  "run.finished": { ending: Ending; usage: Usage };
  /** `readsTo` is where in its transcript a consolidation's pass ends. */
  "model.started": { step: number; attempt: number; model: string; readsTo?: number };
  "model.replied": {
    step: number;
    content: AssistantPart[];
    finish: "stop" | "length";
    problem?: ReplyProblem;
    modelVersion?: string;
    /** The answer as its schema read it. */
    value?: Json;
    usage: ResourceUsage;
  };
  /** With `fallback`, the next attempt is on the next model, which that names. `learnt` is a window that an overflow showed. */
  "model.failed": {
    error: TaskError;
    usage: ResourceUsage;
    retryAt?: number;
    fallback?: string;
    learnt?: { model: string; window: number };
    /** Middleware stopped the request, so it does not count as a call. */
    unsent?: true;
  };
  /** The input enters the conversation, as `input` if middleware replaced it. */
  "input.checked": { input?: Message[] };
  /** It is about the model call that is running: first a prompt builder's change, then middleware's to that. */
  "request.changed": { change: RequestChange };
  /** What a hook's own model call used. */
  "guard.charged": { usage: Pick<ResourceUsage, "inputTokens" | "outputTokens" | "costUsd"> };
  /** Middleware has changed the reply or the result that comes next. What it was before is not stored. */
  "guard.altered": object;
  /** With `usage`, it ends the model call that is running. */
  "guard.held": { held: Held; usage?: ResourceUsage };
  /** The call has run, and a person must say whether the model may see its result. */
  "tool.held": OfCall & { result: CallResult; message: string; durationMs: number };
  /** `tokens` is an estimate for its request. */
  "summary.started": { model: string; tokens: number; cut: Cut };
  /** The history becomes the pinned messages, a note of `summary` and `carried`, and those from `from` on, as `trimmed`. */
  "context.compacted": Pick<Cut, "reason" | "from" | "pinned" | "tokensBefore"> & {
    method: "model" | "rules" | "none";
    summary: string;
    carried: string;
    trimmed: { at: number; message: Message }[];
    /** The calls of the writes that have just been shelved. */
    shelved?: ShelvedWrites & { calls: string[] };
    tokensAfter: number;
    usage?: ResourceUsage;
    error?: TaskError;
    modelVersion?: string;
  };
  "memory.recalled": { text: string; error?: TaskError };
  /** A consolidation has finished a pass, and has more to read. */
  "memory.saved": { memories: Json[] };
  "text.retracted": object;
  /** The model is sent `message` after the results of its last calls. */
  "loop.noticed": { message: string };
  "tool.prepared": OfCall & { prepared: PreparedCall };
  /** For a write, this is the intent, and is on disk before the tool is called. */
  "tool.started": OfCall & { attempt: number };
  /** The attempt changed nothing, or may safely be made again. */
  "tool.failed": OfCall & { error: TaskError; retryAt?: number };
  "tool.doubted": OfCall & { reason: DoubtReason; error: TaskError; runningUntil?: number };
  "tool.reconciled": OfCall & { finding: Finding };
  "tool.withdrawn": OfCall;
  "tool.finished": OfCall & {
    result: CallResult;
    durationMs: number;
    /** `invalid`: the call never ran, and counts as a correction. `uncertain`: it failed, and may have happened. `reused`: an earlier round made it. */
    mark?: "invalid" | "uncertain" | "reused";
  };
  /** `call` is empty if it is about what a guard holds. Opening an open one again replaces it. `remindAt` is when to call the hook again, unless it has been told. */
  "interrupt.opened": { call: string; interrupt: Interrupt; remindAt?: number };
  "interrupt.reminded": { interrupt: string };
};

export type EventType = keyof Payloads;

/** An event before it is given its time. */
export type NewEvent = { [Type in EventType]: { type: Type; run: string } & Payloads[Type] }[EventType];

/** The stored format. `at` is in Unix milliseconds. A change here needs a new version and a migration in codec.ts. */
export type JournalEvent = NewEvent & { at: number };

export type EventOf<Type extends EventType> = Extract<JournalEvent, { type: Type }>;
