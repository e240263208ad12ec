import { setImmediate } from "node:timers/promises";
import {
  type BelayError,
  type ExecuteOptions,
  type ExecutionResult,
  isBelayError,
  isRecord,
  isToolError,
  type Json,
  lacksCredential,
  messageOf,
  type ReservedCall,
  type TaskError,
  type TaskOutput,
  type Tool,
  type ToolContext,
  ToolError,
  type ToolTask,
  toTaskError,
} from "@agent/contracts";
import { type Settled, withDeadline } from "@agent/infra";
import { fingerprintOf } from "./call-identity.ts";
import { CallCredentials } from "./credentials/call-credentials.ts";
import { findTool, prepareCall, validated } from "./prepare-call.ts";
import { resultParts } from "./results/result-parts.ts";
import { runToEnd } from "./results/run-to-end.ts";
import type { Toolset } from "./toolset.ts";

const defaultSettleMs = 30_000;

/** One attempt at preparing, executing or reconciling a call. Never rejects. */
export async function executeToolTask(
  task: ToolTask,
  toolset: Toolset,
  options: ExecuteOptions,
): Promise<ExecutionResult> {
  const began = performance.now();
  const base = () => ({ taskId: task.id, usage: { durationMs: Math.round(performance.now() - began) } });
  let invoked = false;
  let hasReturned = false;
  let limitMs = task.timeoutMs;
  /** For a tool with two time limits: which of them applies. */
  let advice = "";
  let reserved: ReservedCall | undefined;
  const credentials = new CallCredentials(
    task.action === "prepare" ? undefined : toolset.credentials?.borrow(task.input),
  );

  const perform = async (signal: AbortSignal, restart: (ms: number) => void): Promise<TaskOutput> => {
    const { tool: name, arguments: text, fingerprint, idempotencyKey, callId, scope, user, data } = task.input;
    const { session, runId } = task.contextRef;
    const context = { session, runId, callId, scope, user, data };
    const tool = findTool(toolset.tools, name);
    if (task.action === "prepare")
      return { type: "prepared", ...(await prepareCall(tool, text, toolset, context, signal)) };
    if (task.action === "reconcile" && !tool.reconcile) return { type: "cannot-tell", absent: true };
    if (fingerprint !== undefined && fingerprint !== fingerprintOf(tool)) {
      throw new ToolError(`${name} changed before it could run.`, { code: "tool_changed", class: "transient" });
    }
    const input = await validated(tool, JSON.parse(text) as Json);
    const credential = (name: string): Promise<string> => credentials.get(name, signal);
    const given: ToolContext = { signal, idempotencyKey, ...context, credential };
    if (task.action === "reconcile") return reconcile(tool, input, given);
    if (tool.reserve) reserved = await tool.reserve(signal);
    // Validation can be slow, and a call already reported as stopped must not begin.
    signal.throwIfAborted();
    invoked = true;
    const { totalTimeoutMs } = tool;
    advice = adviceOn(limitMs, totalTimeoutMs);
    const restartTimeout = (): void => {
      const spentMs = Math.floor(performance.now() - began);
      limitMs = Math.min(spentMs + task.timeoutMs, totalTimeoutMs ?? 0);
      advice = adviceOn(limitMs, totalTimeoutMs);
      restart(Math.max(limitMs - spentMs, 0));
    };
    // The wait for a connection must not use up the time of the call itself.
    if (reserved && totalTimeoutMs) restartTimeout();
    const returned = credentials.starting(() =>
      (reserved ?? tool).execute(input, totalTimeoutMs ? { ...given, restartTimeout } : given),
    );
    const output = await runToEnd(returned, signal);
    hasReturned = true;
    return { type: "result", content: await resultParts(output, signal) };
  };
  const resultOf = (settled: Settled<TaskOutput>): ExecutionResult =>
    settled.status === "returned"
      ? { status: "success", output: settled.value, ...base() }
      : {
          ...base(),
          status: "failure",
          error: taskErrorOf(settled.error, invoked && !credentials.provesNoEffect(settled.error)),
        };
  const end = (): void => {
    reserved?.release();
    credentials.end();
  };

  const bounded = await withDeadline(task.timeoutMs, options.signal, perform);
  if (!("late" in bounded)) {
    end();
    return resultOf(bounded);
  }
  void bounded.late.then(end);
  // Only the reading of the output was cut short. The call itself is known to have taken effect.
  if (hasReturned) return resultOf(await bounded.late);
  // The timeout also ends a wait for a credential. A call that fails with that at once is not left running.
  if (bounded.status === "timeout" && toolset.credentials?.hasSource) {
    const settled = await Promise.race([bounded.late, setImmediate()]);
    if (settled?.status === "threw" && isCredentialError(settled.error)) return resultOf(settled);
  }
  // A tool may ignore its signal and finish later. Its result then still says whether the call took effect.
  if (invoked) void bounded.late.then((settled) => options.onLate(resultOf(settled)));
  const error: TaskError =
    bounded.status === "timeout"
      ? { class: "transient", code: "timeout", message: `${task.input.tool} did not finish in ${limitMs} ms.${advice}` }
      : { class: "fatal", code: "cancelled", message: `${task.input.tool} was cancelled.` };
  const progress = invoked ? ({ stillRunning: true } as const) : ({ noEffect: true } as const);
  return { ...base(), status: bounded.status, error: { ...error, ...progress } };
}

function adviceOn(limitMs: number, totalTimeoutMs: number | undefined): string {
  if (totalTimeoutMs === undefined) return "";
  return limitMs < totalTimeoutMs
    ? " It went for timeoutMs without reporting progress. If it is just slow, raise timeoutMs."
    : " If it is just slow, raise totalTimeoutMs.";
}

async function reconcile(tool: Tool, input: unknown, context: ToolContext): Promise<TaskOutput> {
  const found = await runToEnd(tool.reconcile?.(input, context), context.signal);
  if (found === undefined || found === null) return { type: "cannot-tell" };
  if (!isRecord(found) || typeof found.happened !== "boolean") {
    throw new TypeError("it must return { happened: true, output }, { happened: false } or undefined");
  }
  if (!found.happened) return { type: "not-happened", settleMs: tool.settleMs ?? defaultSettleMs };
  const { output = "A check confirmed that this call took effect." } = found;
  return { type: "result", content: await resultParts(output, context.signal) };
}

function taskErrorOf(error: unknown, invoked: boolean): TaskError {
  // A `ToolError` promises that nothing changed. A permission rule that throws keeps its own error too, which stops the
  // run.
  if (isToolError(error) || (isBelayError(error) && !invoked && toTaskError(error).code === "guard_failed"))
    return { ...toTaskError(error), noEffect: true };
  const threw: TaskError = isCredentialError(error)
    ? toTaskError(error)
    : { class: "correctable", code: "tool_threw", message: messageOf(error) };
  return invoked ? threw : { ...threw, noEffect: true };
}

function isCredentialError(error: unknown): error is BelayError {
  return isBelayError(error) && lacksCredential(toTaskError(error));
}
