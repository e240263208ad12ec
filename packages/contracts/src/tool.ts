import type { Json, JsonSchema } from "./json.ts";
import type { Logger } from "./logger.ts";
import { type ContentPart, textPart } from "./message.ts";
import type { Limits } from "./run.ts";

/** `read` changes nothing; `idempotent` is safe to repeat with the same key; `write` is neither. */
export type Effect = "read" | "idempotent" | "write";

/** What the model is told about a tool. */
export type ToolSpec = { name: string; description: string; inputSchema: JsonSchema };

export type ToolContext = {
  /** Aborts on timeout, and for a read also on cancellation. */
  signal: AbortSignal;
  /** The same for every attempt at this call. Pass it to a service that can deduplicate. */
  idempotencyKey: string;
  callId: string;
  runId: string;
  session: string;
  scope?: string;
  /** The run's `data`. */
  data?: Json;
};

/** The run that a call belongs to. */
export type CallContext = Omit<ToolContext, "signal" | "idempotencyKey">;

/** Whether a call waits for a person. Only `false` lets it through: a function that throws or returns nothing does not. */
export type ApprovalRule<Input> = boolean | ((input: Input, context: CallContext) => boolean | Promise<boolean>);

/** What `reconcile` found. Undefined when it cannot tell. */
export type Reconciliation = { happened: true; output?: unknown } | { happened: false } | undefined;

/** `schema` is for the reply. */
export type Question = { message: string; schema?: JsonSchema; timeoutMs?: number };

/** Work that needs the driver. A tool only describes it, so that no layer calls upward. */
export type Action =
  /** Runs an agent on the call's `task`. `forward` gives it the flow's own input and conversation, with `task` as a note. `asData`: it is a value, even if it looks like text or messages. */
  | { type: "delegate"; agent: string; forward?: boolean; asData?: true; limits?: Limits; round?: Round }
  | { type: "handoff"; agent: string }
  | { type: "board"; verb: "read" | "write" | "list" }
  | { type: "sleep"; ms: number };

/** Marks a child as part of one of several tries at the same work. */
export type Round = {
  /** Tools that a later try simply runs again. */
  repeatable: readonly string[];
  /** Children with the same number are one try. Without it, each is its own. */
  number?: number;
  /** A later try is meant to do other things, and nobody is asked before it does. */
  buildsOn?: boolean;
};

export type Validation = { ok: true; value: unknown } | { ok: false; problems: string[] };

/** What a runtime tells the parts that it sets up. */
export type Host = {
  /** Where relative paths start. */
  baseDir: string;
  /** Keeps these values out of the journal, logs and output. */
  addSecrets(values: Iterable<string>): void;
  logger?: Logger;
};

/** A tool as the layers see it. `tool()` makes one. */
export interface Tool extends ToolSpec {
  readonly effect: Effect;
  readonly timeoutMs: number;
  readonly version?: string;
  readonly needsApproval?: ApprovalRule<unknown>;
  readonly approvalTimeoutMs?: number;
  readonly settleMs?: number;
  /** Its results may hold text that an outsider wrote. */
  readonly untrusted?: boolean;
  /** It needs no approval merely because the conversation holds an untrusted result. */
  readonly allowAfterUntrusted?: boolean;
  /** Every call needs approval, whatever an agent's `approvals` say. */
  readonly alwaysAsks?: boolean;
  /** Slow set-up, awaited when a runtime starts so that a bad schema or option is found early. */
  load?(host: Host): Promise<void>;
  validate(input: Json): Validation | Promise<Validation>;
  /** What makes two calls the same call. Default: all of the arguments. */
  key?(input: unknown): string;
  /** `input` is the value that `validate` gave. */
  execute(input: unknown, context: ToolContext): unknown;
  reconcile?(input: unknown, context: ToolContext): Reconciliation | Promise<Reconciliation>;
  /** Makes the call a question to a person, whose reply is its result. `execute` is then never called. */
  question?(input: unknown): Question | Promise<Question>;
  /** Has the driver carry the call out. `execute` is then never called. */
  readonly action?: Action;
}

/** Tools that are known only once something has been started, as an MCP server's are. Each runtime opens it once. */
export interface ToolSource {
  /** Rejects with a `BelayError`, and then leaves nothing running. */
  open(host: Host): Promise<OpenTools>;
}

/** `list` gives the tools as they are now, and the same object for one that has not changed. */
export type OpenTools = { list(): readonly Tool[]; close(): Promise<void> };

/** An agent's allow-list: `list` is what the model is offered, and only what `get` returns can run. */
export interface ToolRegistry {
  register(tool: Tool): void;
  get(name: string): Tool | undefined;
  list(): readonly Tool[];
}

export type ToolInvocation = {
  callId: string;
  tool: string;
  /** JSON text: as the model wrote it for `prepare`, and as `prepare` converted it afterwards. */
  arguments: string;
  idempotencyKey: string;
  /** For `execute`: the tool that the call was prepared for. Any other must fail with `tool_changed`, and run nothing. */
  fingerprint?: string;
  /** Its result is to be marked as untrusted. */
  untrusted?: true;
} & Access;

/** What decides which tools a run may use. `tools` are those that it was started with, if it chose. */
export type Access = { scope?: string; data?: Json; tools?: readonly string[] };

/** All that orchestration knows about a valid call. */
export type PreparedCall = {
  /** The final arguments. */
  input: Json;
  effect: Effect;
  timeoutMs: number;
  /** The JSON text of what the schema makes of them, if that differs. Null if it cannot be shown, or differs each time. */
  transformed?: string | null;
  /** Hashes of its arguments and of any `key`. Two calls that share one are the same call, also if a deploy changed `key`. */
  identity: string[];
  /** Changes with the tool's name, description, schema or version. */
  fingerprint: string;
  /** The arguments before middleware replaced them. It is given these again, so that it never changes its own work. */
  asked?: Json;
  untrusted?: true;
  allowAfterUntrusted?: true;
  /** Present if the policy wants approval. `note` says why, if middleware asks or the policy itself failed. */
  approval?: { note?: string };
  approvalTimeoutMs?: number;
  question?: Question;
  action?: Action;
};

const partsMarker = Symbol.for("belay.parts");

/** An output that is more than text, such as one with an image. */
export function partsOutput(parts: ContentPart[]): unknown {
  return { [partsMarker]: parts };
}

export function outputParts(output: unknown): ContentPart[] {
  return Object(output)[partsMarker] ?? [textPart(outputText(output))];
}

/** A tool's output as the model reads it: a string as it is, anything else as JSON. Never throws. */
export function outputText(output: unknown): string {
  if (typeof output === "string") return output;
  try {
    return JSON.stringify(output, plain) ?? "null";
  } catch {
    // The tool did its work, so this must not read as a failure.
    return "The tool finished, but its output cannot be written as JSON.";
  }
}

/** What `JSON.stringify` would refuse, or silently empty. */
function plain(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  return value instanceof Error ? { error: value.message } : value;
}
