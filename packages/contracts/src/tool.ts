import type { CredentialOwner, Credentials } from "./credentials.ts";
import type { Json, JsonSchema } from "./json.ts";
import type { Logger } from "./logger.ts";
import type { Limits } from "./run.ts";
import type { User } from "./user.ts";

/** `read` changes nothing; `idempotent` is safe to repeat with the same key; `write` is neither. */
export type Effect = "read" | "idempotent" | "write";

/** What the model is told about a tool. */
export type ToolSpec = { name: string; description: string; inputSchema: JsonSchema };

/** What a tool is told about the call that it is carrying out. */
export type ToolContext = {
  /** Aborts on timeout, and for a read also on cancellation. */
  signal: AbortSignal;
  /** The same for every attempt at this call. Pass it to a service that can deduplicate. */
  idempotencyKey: string;
  callId: string;
  runId: string;
  session: string;
  scope?: string;
  /** The `user` that the run was started with. */
  user?: User;
  /** The `data` that the run was started with. */
  data?: Json;
  /**
   * Fetches a credential of the run's scope and user, from the runtime's `credentials`. If there is none, the run fails
   * and can be resumed. In a write, ask before you await anything else, and for several with `Promise.all`. One that
   * is found missing later leaves the write's outcome unknown.
   */
  credential(name: string): Promise<string>;
};

/** The run that a call belongs to. */
export type CallContext = Omit<ToolContext, "signal" | "idempotencyKey" | "credential">;

/**
 * Whether a call must wait for a person's approval. A function lets the call through only by returning `false`: if it
 * throws or returns nothing, the call waits.
 */
export type ApprovalRule<Input> = boolean | ((input: Input, context: CallContext) => boolean | Promise<boolean>);

/**
 * Whether a write with an unknown outcome really happened, as the tool's `reconcile` found. Undefined when it cannot
 * tell.
 */
export type Reconciliation = { happened: true; output?: unknown } | { happened: false } | undefined;

/** A question that a tool puts to a person. The reply must fit `schema`. */
export type Question = { message: string; schema?: JsonSchema; timeoutMs?: number };

/**
 * Work that only orchestration can do, such as running another agent. A tool just describes it, so that no layer calls
 * the one above it.
 */
export type Action =
  /**
   * Runs an agent on `task`, which is by default the call's argument of that name. With `forward`, the agent is given
   * the flow's own input and conversation, and `task` is added as a note. With `asData`, `task` is a plain value, even
   * if it looks like text or messages. `limits` replace the agent's own, and `timeoutMs` holds beside them.
   */
  | {
      type: "delegate";
      agent: string;
      task?: Json;
      forward?: boolean;
      asData?: true;
      limits?: Limits;
      timeoutMs?: number;
      round?: Round;
    }
  | { type: "handoff"; agent: string }
  | { type: "board"; verb: "read" | "write" | "list" }
  | { type: "sleep"; ms: number };

/** Marks a child run as belonging to a round: one of several tries at the same work, as in `reflect`. */
export type Round = {
  /** The tools that a later round may simply run again. */
  repeatable: readonly string[];
  /** Child runs with the same number form one round. Without a number, each child is a round of its own. */
  number?: number;
  /**
   * Set if a later round is expected to make other writes than the earlier ones, so that nobody is asked before it
   * does.
   */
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
  credentials?: Credentials;
};

/** Something that a model can call. Make one with `tool()`, whose options describe these fields. */
export interface Tool extends ToolSpec {
  readonly effect: Effect;
  readonly timeoutMs: number;
  /**
   * Set for a tool that can tell that a long call is alive, as an MCP server's can. Its `execute` may then restart
   * `timeoutMs`, until the attempt has taken this long in all.
   */
  readonly totalTimeoutMs?: number;
  /**
   * What the tool's source says about using its tools. It follows the agent's own instructions in every run that may use
   * this tool, once for all the tools that share it. The model obeys it, so it must be text that you trust.
   */
  readonly sourceInstructions?: string;
  readonly version?: string;
  readonly needsApproval?: ApprovalRule<unknown>;
  readonly approvalTimeoutMs?: number;
  readonly settleMs?: number;
  /** The tool's results may hold text that an outsider wrote. */
  readonly untrusted?: boolean;
  /** The tool does not need approval merely because the conversation holds an untrusted result. */
  readonly allowAfterUntrusted?: boolean;
  /** A caller with the permission `chat` is shown the tool's calls and results. */
  readonly visible?: boolean;
  /** Every call needs approval, whatever an agent's `approvals` say. */
  readonly alwaysAsks?: boolean;
  /** Slow set-up, awaited when a runtime starts so that a bad schema or option is found early. */
  load?(host: Host): Promise<void>;
  /** Checks a call's arguments. Gives the value to execute with, or the problems to tell the model. */
  validate(input: Json): Validation | Promise<Validation>;
  /** Two calls with the same key count as the same call. Default: all of the arguments. */
  key?(input: unknown): string;
  /** Carries out a call, and returns its result for the model. `input` is the value that `validate` gave. */
  execute(
    input: unknown,
    context: ToolContext & {
      /** Starts `timeoutMs` afresh, for a tool that knows that its work is going on. */
      restartTimeout?(): void;
    },
  ): unknown;
  /**
   * Gets what a call needs before it can begin, such as a connection, and changes nothing. The call is then made through
   * what this gives. If it fails or the time runs out here, even a write is known not to have happened.
   */
  reserve?(signal: AbortSignal): Promise<ReservedCall>;
  /** Finds out whether a write happened, after a crash or a timeout has left its outcome unknown. */
  reconcile?(input: unknown, context: ToolContext): Reconciliation | Promise<Reconciliation>;
  /** Makes the call a question to a person, whose reply is its result. `execute` is then never called. */
  question?(input: unknown): Question | Promise<Question>;
  /** Has orchestration carry the call out. `execute` is then never called. */
  readonly action?: Action;
}

/** A call that is ready to be made. */
export type ReservedCall = Pick<Tool, "execute"> & {
  /** Called once, when the call has ended or is given up. */
  release(): void;
};

/** Tools that are known only once something has been started, as an MCP server's are. Each runtime opens it once. */
export interface ToolSource {
  /** Starts the source. If that fails, it rejects with a `BelayError` and leaves nothing running. */
  open(host: Host): Promise<OpenTools>;
}

export type ToolList = {
  /** The tools as they are now. A tool that has not changed must be the same object as before. */
  list(): readonly Tool[];
};

/** A tool source that has been started. */
export type OpenTools = ToolList & {
  /** Set if the source has further tools that it lists only for a scope's and user's own credential. */
  byOwner?: {
    /** Each of the tools has `reserve`. Rejects with a `BelayError`. */
    listFor(owner: CredentialOwner, signal: AbortSignal): Promise<ToolList>;
    /** Whether a tool of this name could be among them. */
    mayList(name: string): boolean;
    /** Whether that tool would be `visible`. */
    shows(name: string): boolean;
  };
  /** Stops whatever `open` started. */
  close(): Promise<void>;
};

/** The tools that an agent may use. */
export interface ToolRegistry {
  /** Adds a tool. */
  register(tool: Tool): void;
  /** The tool that has this name. A call can run only if this finds its tool. */
  get(name: string): Tool | undefined;
  /** The tools that the model is offered. */
  list(): readonly Tool[];
}

/** A tool call, as orchestration hands it to the executor. */
export type ToolInvocation = {
  callId: string;
  tool: string;
  /**
   * The arguments as JSON text. The `prepare` action gets them as the model wrote them, and later actions as `prepare`
   * converted them.
   */
  arguments: string;
  idempotencyKey: string;
  /**
   * For `execute`: the fingerprint of the tool that the call was prepared for. If the tool now has another, the
   * executor must fail with `tool_changed` and run nothing.
   */
  fingerprint?: string;
  /** The call's result is to be marked as untrusted. */
  untrusted?: true;
} & Access;

/** The facts that decide which tools a run may use. `tools` is the run option of that name. */
export type Access = { scope?: string; user?: User; data?: Json; tools?: readonly string[] };

/** All that orchestration knows about a valid call. */
export type PreparedCall = {
  /** The final arguments. */
  input: Json;
  effect: Effect;
  timeoutMs: number;
  /**
   * The JSON text of the arguments after the schema's transforms, if they change anything. Null if that value cannot be
   * shown, or differs each time.
   */
  transformed?: string | null;
  /**
   * Hashes of the arguments and of the tool's `key`, if it has one. Two calls that share a hash are the same call, even
   * if a deploy has changed `key`.
   */
  identity: string[];
  /** Changes with the tool's name, description, schema or version. */
  fingerprint: string;
  /**
   * The arguments before middleware replaced them. If the call is prepared again, middleware is given these, so that it
   * never rewrites its own replacement.
   */
  asked?: Json;
  untrusted?: true;
  allowAfterUntrusted?: true;
  /**
   * Set if the call needs approval. `note` gives the reason if middleware asked for it, or if the approval rule threw.
   */
  approval?: { note?: string };
  approvalTimeoutMs?: number;
  question?: Question;
  action?: Action;
};
