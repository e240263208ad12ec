import type { AssistantPart, ModelTask, TaskError } from "@agent/contracts";
import type { ModelPlan } from "../core/agent-plan.ts";
import type { Environment } from "../core/feature.ts";
import type { Run, SessionState } from "../core/state.ts";
import type { Finished } from "../core/tasks.ts";
import { afterSummary, learntWindow } from "../features/compaction/results.ts";
import type { Guarded } from "../features/guards/guarded.ts";
import { afterModelFailure, type ModelFailure } from "../features/retries/retries.ts";
import type { AnyEvent } from "./features.ts";

const cancelled: TaskError = { class: "fatal", code: "cancelled", message: "Cancelled." };

/** What a model call leads to: a reply, a summary, a smaller request, another attempt, the next model, or the end of the run. */
export function afterModel(
  state: SessionState,
  run: Run,
  { task, result, streamed, asks, unsent, retracts }: Finished & Guarded & { task: ModelTask },
  { env, model, windows }: { env: Environment; model?: ModelPlan; windows: ReadonlyMap<string, number> },
): AnyEvent[] {
  const { usage } = result;
  const isSummary = task.purpose === "summary";
  const retraction: AnyEvent[] = streamed ? [{ type: "text.retracted", run: run.id }] : [];
  const error = result.status === "success" ? cancelled : result.error;
  const failure: ModelFailure = { type: "model.failed", run: run.id, error, usage, unsent };
  if (run.phase === "finalizing")
    return [...retraction, isSummary ? { ...failure, error: cancelled, unsent: undefined } : failure];
  if (isSummary) return [afterSummary(state, run, result, env)];

  if (result.status === "success" && result.output.type === "reply") {
    const { content: parts, finish, problem, modelVersion, value } = result.output;
    const content = parts.map((part): AssistantPart => (part.type === "call" ? { ...part, id: env.ids.call() } : part));
    const reply = { step: run.steps + 1, content, finish, problem, modelVersion, value };
    if (asks?.hook === "afterModel")
      return [...retraction, { type: "guard.held", run: run.id, held: { ...asks, reply }, usage }];
    return [
      ...(content.length === 0 || retracts ? retraction : []),
      { type: "model.replied", run: run.id, ...reply, usage },
    ];
  }
  if (asks?.hook === "beforeModel") return [{ type: "guard.held", run: run.id, held: asks, usage }];

  const learnt =
    error.code === "context_overflow" && model && learntWindow(state, run, { model, task, error }, windows);
  if (learnt) return [...retraction, { ...failure, retryAt: env.now, learnt }];
  return [...retraction, ...afterModelFailure(state, run, failure, task.retry, env)];
}

/** The events for a task that was aborted only because its runtime is closing. The next driver repeats it, but what it used still counts. */
export function afterClosing({ task, result }: Finished): AnyEvent[] {
  if (task.kind !== "model" || result.status === "success" || result.usage.inputTokens === undefined) return [];
  const run = task.contextRef.runId;
  return [
    { type: "text.retracted", run },
    { type: "model.failed", run, error: result.error, usage: result.usage },
  ];
}
