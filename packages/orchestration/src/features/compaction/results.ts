import { type ExecutionResult, estimateMessages, type ModelTask, type TaskError, textOf } from "@agent/contracts";
import type { ModelPlan } from "../../core/agent-plan.ts";
import type { Environment } from "../../core/feature.ts";
import { expected, type Run, type SessionState } from "../../core/state.ts";
import { requestTokens } from "../budget/request-size.ts";
import { type CompactedEvent, compact, type Summary } from "./compact.ts";
import type { CompactionRun } from "./compaction.ts";
import { learntOf, windowAfter, windowKey } from "./window.ts";

// What the results of model calls mean for compaction: a summary that has come, or a request that was too large.

/** A model gets one attempt at a summary. If that fails in any way, rules write it. */
export function afterSummary(
  state: SessionState,
  run: CompactionRun,
  result: ExecutionResult,
  env: Environment,
): CompactedEvent {
  const reply = result.status === "success" && result.output.type === "reply" ? result.output : undefined;
  const error: TaskError | undefined =
    result.status === "success" ? reply?.problem && { class: "correctable", ...reply.problem } : result.error;
  const summary: Summary = reply && !error ? { method: "model", text: textOf(reply.content) } : { method: "rules" };
  const event = compact(state, run, expected(run.summarizing, "a cut"), summary, (text) => env.artifact(text));
  return { ...event, usage: result.usage, error, modelVersion: reply?.modelVersion };
}

/** The window that a refused request has shown. Undefined if the next request would be no smaller for it. */
export function learntWindow(
  state: SessionState,
  run: Run,
  { model, task, error }: { model: ModelPlan; task: ModelTask; error: TaskError },
  stated: ReadonlyMap<string, number>,
): { model: string; window: number } | undefined {
  const before = learntOf(model, state, stated) ?? model.contextWindow;
  // A consolidation does not send its history, and sizes each request by the window alone.
  const sendsHistory = run.kind.type === "agent";
  const refused = sendsHistory ? requestTokens(state, run) : estimateMessages(task.input.messages);
  const window = windowAfter(before, error.contextWindow, refused);
  return sendsHistory || window < (before ?? Infinity) ? { model: windowKey(model), window } : undefined;
}
