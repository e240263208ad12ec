import {
  assertStorable,
  type ExecuteOptions,
  type ExecutionResult,
  type Executor,
  isDelta,
  type Logger,
  type MemoryTask,
  messageOf,
  type TaskUnit,
  type ToolTask,
} from "@agent/contracts";
import { fitsTask } from "./result-shape.ts";

/** An executor that takes memory tasks too, and never rejects. */
export type CheckedExecutor = {
  execute(task: TaskUnit | MemoryTask, options: ExecuteOptions): Promise<ExecutionResult>;
};

/** Wraps an executor, which may be a user's, so that it always gives a result of the right kind, and logs each call. */
export function checkedExecutor(inner: Executor, logger: Logger | undefined): CheckedExecutor {
  return {
    async execute(given, options) {
      const task = given.kind === "memory" ? asToolTask(given) : given;
      const onDelta: ExecuteOptions["onDelta"] = (delta) => void (isDelta(delta) && options.onDelta(delta));
      const onLate: ExecuteOptions["onLate"] = (late) => options.onLate(checked(task, late));
      let result: ExecutionResult;
      try {
        result = checked(task, await inner.execute(task, { ...options, onDelta, onLate }));
      } catch (error) {
        result = failed(task, error);
      }
      if (logger) log(logger, task, result);
      return result;
    },
  };
}

/**
 * An `Executor` need know only the kinds of `TaskUnit`, so it is given a memory task as a call to a tool named for the
 * action.
 */
function asToolTask({ action: tool, input, scope, user, ...base }: MemoryTask): ToolTask {
  const idempotencyKey = `${base.traceId}-${tool}`;
  const call = { callId: base.id, tool, arguments: JSON.stringify(input), idempotencyKey, scope, user };
  return { ...base, kind: "tool", action: "execute", purpose: "memory", input: call };
}

/** The result, or a failure if it could not be stored or the machine could not use it. */
function checked(task: TaskUnit, result: ExecutionResult): ExecutionResult {
  try {
    assertStorable(result);
    if (!fitsTask(task, result)) throw new Error(`its result does not fit a ${task.kind} task`);
    return result;
  } catch (error) {
    return failed(task, error);
  }
}

/** It does not claim that nothing changed, so the outcome of a write is then unknown. */
function failed({ id: taskId }: TaskUnit, cause: unknown): ExecutionResult {
  const message = `The executor failed: ${messageOf(cause)}. Have it return an ExecutionResult for every task.`;
  const error = { class: "fatal", code: "executor_failed", message } as const;
  return { taskId, usage: { durationMs: 0 }, status: "failure", error };
}

/** Logs one record for each attempt at a call, without its content. Preparing a call is logged only if it fails. */
function log(logger: Logger, task: TaskUnit, result: ExecutionResult): void {
  const succeeded = result.status === "success";
  if (task.kind === "tool" && task.action === "prepare" && succeeded) return;
  if (succeeded && result.output.type === "cannot-tell" && result.output.absent) return;
  const fields = {
    layer: "capability",
    component: task.kind,
    traceId: task.traceId,
    session: task.contextRef.session,
    runId: task.contextRef.runId,
    rootRunId: task.contextRef.rootRunId,
    agent: task.agent,
    ...(task.kind === "agent" && { targetAgent: task.targetAgent, callId: task.callId }),
    ...(task.kind === "tool" && { action: task.action, tool: task.input.tool, callId: task.input.callId }),
    ...(task.kind === "model" && { model: task.model }),
    ...(succeeded && result.output.type === "reply" && { modelVersion: result.output.modelVersion }),
    purpose: task.purpose,
    attempt: task.attempt,
    status: result.status,
    ...result.usage,
    ...(!succeeded && { error: result.error }),
  };
  logger[succeeded || result.status === "cancelled" ? "info" : "warn"](fields, `${task.kind} call`);
}
