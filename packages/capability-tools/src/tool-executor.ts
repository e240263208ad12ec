import {
  type ExecuteOptions,
  type ExecutionResult,
  isToolError,
  type Json,
  messageOf,
  outputText,
  type TaskError,
  type TaskOutput,
  type ToolRegistry,
  type ToolTask,
  textPart,
  toTaskError,
} from "@agent/contracts";
import { type Settled, withDeadline } from "@agent/infra";
import { findTool, prepareCall, validated } from "./prepare-call.ts";

/** One attempt at preparing or executing a call. Never rejects. */
export async function executeToolTask(
  task: ToolTask,
  registry: ToolRegistry,
  options: ExecuteOptions,
): Promise<ExecutionResult> {
  const began = performance.now();
  const base = () => ({ taskId: task.id, usage: { durationMs: Math.round(performance.now() - began) } });
  let invoked = false;

  const perform = async (signal: AbortSignal): Promise<TaskOutput> => {
    const { tool: name, arguments: text, ...invocation } = task.input;
    const tool = findTool(registry, name);
    if (task.action === "prepare") return prepareCall(tool, text);
    const input = await validated(tool, JSON.parse(text) as Json);
    // Validation can be slow, and a call already reported as stopped must not begin.
    signal.throwIfAborted();
    invoked = true;
    const { session, runId } = task.contextRef;
    const output = await tool.execute(input, { session, runId, signal, ...invocation });
    return { type: "result", content: [textPart(outputText(output))] };
  };
  const resultOf = (settled: Settled<TaskOutput>): ExecutionResult =>
    settled.status === "returned"
      ? { status: "success", output: settled.value, ...base() }
      : { ...base(), status: "failure", error: thrown(settled.error, invoked) };

  const bounded = await withDeadline(task.timeoutMs, options.signal, perform);
  if (!("late" in bounded)) return resultOf(bounded);
  if (invoked) void bounded.late.then((settled) => options.onLate(resultOf(settled)));
  const error: TaskError =
    bounded.status === "timeout"
      ? { class: "transient", code: "timeout", message: `${task.input.tool} did not finish in ${task.timeoutMs} ms.` }
      : { class: "fatal", code: "cancelled", message: `${task.input.tool} was cancelled.` };
  return { ...base(), status: bounded.status, error: invoked ? error : { ...error, noEffect: true } };
}

function thrown(error: unknown, invoked: boolean): TaskError {
  if (isToolError(error)) return { ...toTaskError(error), noEffect: true };
  return {
    class: "correctable",
    code: "tool_threw",
    message: messageOf(error),
    ...(invoked ? {} : { noEffect: true }),
  };
}
