import {
  type ExecuteOptions,
  type ExecutionResult,
  type Executor,
  type Logger,
  type MemoryTask,
  messageOf,
  type TaskUnit,
  type ToolTask,
} from "@agent/contracts";

/** An executor that takes memory tasks too, and never rejects. */
export type CheckedExecutor = {
  execute(task: TaskUnit | MemoryTask, options: ExecuteOptions): Promise<ExecutionResult>;
};

/** Wraps an executor, which may be a user's, so that it always gives a result of the right kind, and logs each call. */
export function checkedExecutor(inner: Executor, logger: Logger | undefined): CheckedExecutor {
  return {
    async execute(given, options) {
      const task = given.kind === "memory" ? asToolTask(given) : given;
      let result: ExecutionResult;
      try {
        result = await inner.execute(task, options);
        if (!fits(task, result)) throw new Error(`its result does not fit a ${task.kind} task`);
      } catch (error) {
        const message = `The executor failed: ${messageOf(error)}. Have it return an ExecutionResult for every task.`;
        const failure = { class: "fatal", code: "executor_failed", message } as const;
        result = { taskId: task.id, usage: { durationMs: 0 }, status: "failure", error: failure };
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
function asToolTask({ action: tool, input, scope, ...base }: MemoryTask): ToolTask {
  const idempotencyKey = `${base.traceId}-${tool}`;
  const call = { callId: base.id, tool, arguments: JSON.stringify(input), idempotencyKey, scope };
  return { ...base, kind: "tool", action: "execute", purpose: "memory", input: call };
}

/** Whether the result has the shape that this kind of task must give. */
function fits(task: TaskUnit, result: ExecutionResult): boolean {
  if (typeof result.usage?.durationMs !== "number") return false;
  if (result.status !== "success") return typeof result.error?.message === "string";
  const { output } = result;
  if (task.kind === "agent") return output.type === "admitted" && Array.isArray(output.messages);
  if (task.kind === "tool" && task.action === "prepare") return output.type === "prepared";
  if (task.kind === "tool" && task.action === "reconcile") {
    if (output.type === "cannot-tell" || (output.type === "not-happened" && output.settleMs >= 0)) return true;
  }
  return output.type === (task.kind === "model" ? "reply" : "result") && Array.isArray(output.content);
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
