import type { TaskError } from "./error.ts";
import type { Json } from "./json.ts";
import type { ContentPart } from "./message.ts";
import type { Delta, ModelRequest, ReplyPart, TokenUsage } from "./model.ts";
import type { ReplyProblem } from "./parser.ts";
import type { RetryPolicy } from "./run.ts";
import type { Effect, ToolInvocation } from "./tool.ts";

type TaskBase = {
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
  contextRef: { session: string; runId: string; seq: number };
};

export type ModelTask = TaskBase & { kind: "model"; input: ModelRequest };
/** `prepare` validates a call and runs nothing. */
export type ToolTask = TaskBase & { kind: "tool"; action: "prepare" | "execute"; input: ToolInvocation };

/** One attempt at one piece of work, as plain data. */
export type TaskUnit = ModelTask | ToolTask;

/** `costUsd` is null for a model with no known price, and absent for a tool. */
export type ResourceUsage = Partial<TokenUsage> & { durationMs: number; costUsd?: number | null };

export type TaskOutput =
  | { type: "reply"; content: ReplyPart[]; finish: "stop" | "length"; problem?: ReplyProblem; modelVersion?: string }
  /** `identity` is equal for two calls exactly when they are the same call. */
  | { type: "prepared"; input: Json; effect: Effect; timeoutMs: number; identity: string }
  | { type: "result"; content: ContentPart[] };

export type ExecutionResult = { taskId: string; usage: ResourceUsage } & (
  | { status: "success"; output: TaskOutput }
  | { status: "failure" | "timeout" | "cancelled"; error: TaskError }
);

export type ExecuteOptions = {
  signal: AbortSignal;
  onDelta: (delta: Delta) => void;
  /** Receives the result of a tool that finished after it was reported as timed out. */
  onLate: (result: ExecutionResult) => void;
};

/** Settles within `timeoutMs`, and at once on abort. Failure is a result, not a rejection. Holds no state. */
export interface Executor {
  execute(task: TaskUnit, options: ExecuteOptions): Promise<ExecutionResult>;
}
