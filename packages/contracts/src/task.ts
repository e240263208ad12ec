import type { TaskError } from "./error.ts";
import type { Json } from "./json.ts";
import type { ContentPart, Message } from "./message.ts";
import type { Delta, ModelRequest, ReplyPart, TokenUsage } from "./model.ts";
import type { ReplyProblem } from "./parser.ts";
import type { RetryPolicy } from "./run.ts";
import type { PreparedCall, Tool, ToolInvocation } from "./tool.ts";
import type { User } from "./user.ts";

/** The fields that every kind of task has. */
export type TaskBase = {
  /** The same for every attempt. */
  id: string;
  traceId: string;
  /** Counted from 1. */
  attempt: number;
  timeoutMs: number;
  /** For information: only orchestration retries. */
  retry: RetryPolicy;
  /** The agent whose model or tools are meant. */
  agent: string;
  /** Set for work that is not a step's: a summary for compaction, reading and writing long-term memory, or a flow's own code. */
  purpose?: "summary" | "memory" | "flow";
  /** `rootRunId` is there for a child run. */
  contextRef: { session: string; runId: string; rootRunId?: string; seq: number };
};

/**
 * `model` says which of the agent's models is meant. It is `provider/id`, and a suffix if that is ambiguous. `scope` and
 * `user` are the run's, and say whose credentials to use.
 */
export type ModelTask = TaskBase & { kind: "model"; model: string; input: ModelRequest; scope?: string; user?: User };
/** `prepare` validates a call and asks its policy. `reconcile` asks whether a write happened. Neither changes anything. */
export type ToolTask = TaskBase & { kind: "tool"; action: "prepare" | "execute" | "reconcile"; input: ToolInvocation };

/** Admits a child run: the executor turns `input` into messages, or refuses. The driver then runs the child, in the same journal. */
export type AgentTask = TaskBase & { kind: "agent"; callId: string; targetAgent: string; input: Json };

/** One attempt at one piece of work, as plain data. */
export type TaskUnit = ModelTask | ToolTask | AgentTask;

/**
 * A look-up or a save in long-term memory, each safe to repeat. `TaskUnit` does not include it, because an `Executor`
 * need know only those three kinds: it is given this as a tool task whose `purpose` is "memory".
 */
export type MemoryTask = TaskBase & {
  kind: "memory";
  action: "search" | "related" | "save";
  input: Json;
  scope?: string;
  user?: User;
};

/** `costUsd` is null if a model's price or usage is not known, and absent for a tool. */
export type ResourceUsage = Partial<Omit<TokenUsage, "costUsd">> & { durationMs: number; costUsd?: number | null };

export type TaskOutput =
  | {
      type: "reply";
      content: ReplyPart[];
      finish: "stop" | "length";
      problem?: ReplyProblem;
      modelVersion?: string;
      /** The context window that the model's server has stated. */
      contextWindow?: number;
      /** The value of a final answer, for an agent with an `output` schema. */
      value?: Json;
    }
  | ({ type: "prepared" } & PreparedCall)
  /** For `reconcile`, a result means that the write happened. */
  | { type: "result"; content: ContentPart[] }
  | { type: "admitted"; messages: Message[] }
  | { type: "not-happened"; settleMs: number }
  /** `absent`: the tool has no `reconcile`. */
  | { type: "cannot-tell"; absent?: boolean };

export type ExecutionResult = { taskId: string; usage: ResourceUsage } & (
  | { status: "success"; output: TaskOutput }
  | { status: "failure" | "timeout" | "cancelled"; error: TaskError }
);

/** What goes with a task that is not plain data. An executor that wraps another must pass all of it on. */
export type ExecuteOptions = {
  /** Aborts when the run no longer wants the result. */
  signal: AbortSignal;
  /** Receives each piece of a model's text or reasoning as it comes. */
  onDelta: (delta: Delta) => void;
  /** Receives the result, or the failure, of a tool that ended after it was reported as timed out. */
  onLate: (result: ExecutionResult) => void;
  /** The code of a flow's step, which only the process that runs the flow has. */
  step?: Tool;
  /** The models and tools of the task's agent. A flow can make an agent that the runtime does not know by name. */
  agent?: AgentCapabilities;
};

/** One agent's models and tools, ready to use. The standard executor hands each of that agent's tasks to them. */
export interface AgentCapabilities {
  /** Makes one attempt at the task, as an `Executor` does. */
  execute(task: ModelTask | ToolTask, options: ExecuteOptions): Promise<ExecutionResult>;
  /** The agent's tool of this name, whether or not a run may use it. */
  tool(name: string): Tool | undefined;
}

/** Carries out every model call and tool call of a runtime. It holds no state, and never retries. */
export interface Executor {
  /**
   * Makes one attempt. It settles within the task's `timeoutMs`, which a tool with a `totalTimeoutMs` may restart, and at
   * once on abort. A failure is a result, not a rejection.
   */
  execute(task: TaskUnit, options: ExecuteOptions): Promise<ExecutionResult>;
}
