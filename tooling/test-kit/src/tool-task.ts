import { hash } from "node:crypto";
import {
  type CallContext,
  type Clock,
  canonicalJson,
  type ExecuteOptions,
  type ExecutionResult,
  isRecord,
  isSameJson,
  isToolError,
  type Json,
  messageOf,
  outputParts,
  type PreparedCall,
  type TaskError,
  type TaskOutput,
  type Tool,
  type ToolContext,
  ToolError,
  type ToolTask,
  toTaskError,
} from "@agent/contracts";
import { attempt, type Settled } from "./attempt.ts";

/** One attempt at preparing, executing or reconciling a call. An `unlisted` tool can run, but no message names it. */
export async function runToolTask(
  task: ToolTask,
  { tools, unlisted = [] }: { tools: readonly Tool[]; unlisted?: readonly Tool[] },
  clock: Clock,
  { signal, onLate }: ExecuteOptions,
): Promise<ExecutionResult> {
  const { tool: name, callId, idempotencyKey, fingerprint, scope, data } = task.input;
  const context = { session: task.contextRef.session, runId: task.contextRef.runId, callId, scope, data };
  const began = clock.now();
  let hasStarted = false;

  async function work(signal: AbortSignal): Promise<TaskOutput> {
    const tool = unlisted.find((one) => one.name === name) ?? toolNamed(name, tools);
    const given = JSON.parse(task.input.arguments) as Json;
    if (task.action === "prepare") return { type: "prepared", ...(await prepare(tool, given, context)) };
    if (task.action === "reconcile" && !tool.reconcile) return { type: "cannot-tell", absent: true };
    if (fingerprint !== undefined && fingerprint !== fingerprintOf(tool))
      throw new ToolError(`${name} changed before it could run.`, { code: "tool_changed", class: "transient" });
    const input = await validated(tool, given);
    if (task.action === "reconcile") return reconcile(tool, input, { ...context, signal, idempotencyKey });
    signal.throwIfAborted();
    hasStarted = true;
    return { type: "result", content: outputParts(await tool.execute(input, { ...context, signal, idempotencyKey })) };
  }

  const base = () => ({ taskId: task.id, usage: { durationMs: clock.now() - began } });
  function resultOf(settled: Settled<TaskOutput>): ExecutionResult {
    if (settled.status === "returned") return { ...base(), status: "success", output: settled.value };
    const { error: thrown } = settled;
    const error: TaskError = isToolError(thrown)
      ? { ...toTaskError(thrown), noEffect: true }
      : {
          class: "correctable",
          code: "tool_threw",
          message: messageOf(thrown),
          ...(!hasStarted && { noEffect: true }),
        };
    return { ...base(), status: "failure", error };
  }

  const end = await attempt({ clock, timeoutMs: task.timeoutMs, signal }, work);
  if (!("late" in end)) return resultOf(end);
  if (hasStarted) void end.late.then((settled) => onLate(resultOf(settled)));
  const error: TaskError =
    end.status === "timeout"
      ? { class: "transient", code: "timeout", message: `${name} did not finish in ${task.timeoutMs} ms.` }
      : { class: "fatal", code: "cancelled", message: `${name} was cancelled.` };
  return { ...base(), status: end.status, error: { ...error, [hasStarted ? "stillRunning" : "noEffect"]: true } };
}

function toolNamed(name: string, tools: readonly Tool[]): Tool {
  const tool = tools.find((one) => one.name === name);
  if (tool) return tool;
  const message = `There is no tool named "${name}". The tools are: ${tools.map((one) => one.name).join(", ")}.`;
  throw new ToolError(message, { code: "unknown_tool" });
}

async function validated(tool: Tool, input: Json): Promise<Json> {
  const validation = await tool.validate(input);
  if (validation.ok) return validation.value as Json;
  const message = `The arguments for ${tool.name} are wrong: ${validation.problems.join("; ")}. Nothing ran. Try again.`;
  throw new ToolError(message, { code: "invalid_arguments" });
}

async function prepare(tool: Tool, given: Json, context: CallContext): Promise<PreparedCall> {
  const { name, effect, timeoutMs, approvalTimeoutMs, action, needsApproval } = tool;
  const value = await validated(tool, given);
  // A value that would change if it were validated again cannot stand for the arguments, and is shown beside them.
  const again = await tool.validate(value);
  const isSettled = again.ok && isSameJson(again.value, value);
  const input = isSettled ? value : given;
  const isRepeatable = isSameJson(await validated(tool, given), value);
  const asks = typeof needsApproval === "function" ? await needsApproval(value, context) : needsApproval;
  return {
    input,
    transformed: isSettled ? undefined : isRepeatable ? JSON.stringify(value) : null,
    effect,
    timeoutMs,
    identity: [digest([name, input]), ...(tool.key ? [digest([name, "key", tool.key(value)])] : [])],
    fingerprint: fingerprintOf(tool),
    untrusted: tool.untrusted || undefined,
    allowAfterUntrusted: tool.allowAfterUntrusted || undefined,
    approval: asks ? {} : undefined,
    approvalTimeoutMs,
    action,
    question: await tool.question?.(value),
  };
}

async function reconcile(tool: Tool, input: Json, context: ToolContext): Promise<TaskOutput> {
  const found = await tool.reconcile?.(input, context);
  if (found === undefined) return { type: "cannot-tell" };
  if (!isRecord(found)) throw new Error("it must return { happened: true, output }, { happened: false } or undefined");
  if (!found.happened) return { type: "not-happened", settleMs: tool.settleMs ?? 30_000 };
  return { type: "result", content: outputParts(found.output ?? "A check confirmed that this call took effect.") };
}

function fingerprintOf({ name, description, inputSchema, version }: Tool): string {
  return digest([name, description, inputSchema, version]);
}

function digest(value: unknown): string {
  return hash("sha256", canonicalJson(value), "hex").slice(0, 22);
}
