import { type AssistantPart, type ExecutionResult, type ModelTask, type ToolTask, textPart } from "@agent/contracts";
import type { ModelPlan } from "../core/agent-plan.ts";
import { failing, finishing } from "../core/command.ts";
import { cancelledError } from "../core/errors.ts";
import type { Environment } from "../core/feature.ts";
import { about, findCall, findRun, isFlow } from "../core/lookups.ts";
import { isGoingOn } from "../core/phases.ts";
import type { Call, Run, SessionState } from "../core/state.ts";
import { callResult, type Finished } from "../core/tasks.ts";
import { seenBy } from "../features/children/child-conversation.ts";
import { afterAdmission } from "../features/children/children.ts";
import { afterSummary } from "../features/compaction/compact.ts";
import { learntWindow, statedWindow } from "../features/compaction/window.ts";
import { orMissingCredential } from "../features/credentials/missing-credentials.ts";
import { afterCheck, afterWithholding, type Guarded, hookEvents } from "../features/guards/guarded.ts";
import { afterRecall } from "../features/recall/recall.ts";
import { searchOf } from "../features/refusals/refusals.ts";
import { afterAcceptance, afterProbe, afterRefusal } from "../features/refusals/results.ts";
import { isProbe } from "../features/refusals/search.ts";
import { nextRetry } from "../features/retries/backoff.ts";
import { afterModelFailure, type ModelFailure } from "../features/retries/retries.ts";
import { afterReconcile, becomingUnknown } from "../features/unknown-outcomes/results.ts";
import { afterConsolidationTask, isConsolidation } from "../kinds/consolidation/consolidation.ts";
import type { AnyEvent } from "./features.ts";

/** What the driver knows and the journal does not, which is needed to turn results into events. */
export type ResultContext = {
  env: Environment;
  /** The model that the run's request went to. */
  model?: ModelPlan;
  /** The context windows that vendors have stated to this process. */
  windows: ReadonlyMap<string, number>;
  /** Whether this process is still running the write with this idempotency key, after its timeout. */
  isOverdue(key: string): boolean;
};

/**
 * What a finished task means for the journal. Here the three classes of error are told apart, and retries are decided.
 */
export function eventsFor(state: SessionState, finished: Finished & Guarded, context: ResultContext): AnyEvent[] {
  const run = findRun(state, finished.task.contextRef.runId);
  if (!run) return [];
  const usual = (): AnyEvent[] => afterTask(seenBy(state, run), run, finished, context);
  return [...hookEvents(run, finished), ...orMissingCredential(state, run, finished, usual)];
}

function afterTask(state: SessionState, run: Run, finished: Finished & Guarded, context: ResultContext): AnyEvent[] {
  const { task, result, withheld } = finished;
  const { env } = context;
  switch (task.kind) {
    case "check":
      return afterCheck(run, finished);
    case "agent":
      return afterAdmission(run, task, result, env);
    case "model":
      return afterModel(state, run, { ...finished, task }, context);
    case "memory":
      if (!isGoingOn(run)) return [];
      return isConsolidation(run)
        ? afterConsolidationTask(state, run, task, result)
        : [afterRecall(state, run, result)];
    case "tool": {
      const call = findCall(run, task.input.callId);
      // Meanwhile the run may have stopped, or a late result or a person may have settled the call.
      if (!call || call.status === "finished" || (task.action !== "execute" && !isGoingOn(run))) return [];
      if (task.action === "prepare" && call.status !== "new") return [];
      if (task.action === "reconcile") return afterReconcile(state, run, call, { ...finished, task }, env.now);
      const usual = afterTool(run, call, task, result, context);
      return withheld ? afterWithholding(run, call, { result, withheld }, usual, env) : usual;
    }
  }
}

function afterTool(
  run: Run,
  call: Call,
  task: ToolTask,
  result: ExecutionResult,
  { env, isOverdue }: ResultContext,
): AnyEvent[] {
  const { durationMs } = result.usage;
  if (result.status === "success") {
    const { output } = result;
    if (output.type === "result") return [finishing(run, call, callResult(task, output.content), durationMs)];
    if (output.type !== "prepared") throw new Error(`A tool task gave the output "${output.type}".`);
    const { type: _, ...prepared } = output;
    return [{ type: "tool.prepared", ...about(run, call), prepared }];
  }

  const { error } = result;
  const finishWithError = (text: string, mark?: "invalid" | "uncertain"): AnyEvent[] => {
    const told = { ...callResult(task, [textPart(text)], true), ...(isFlow(run) && { code: error.code }) };
    return [{ ...finishing(run, call, told, durationMs), mark }];
  };
  const mayHaveHappened = task.action === "execute" && call.prepared?.effect !== "read" && !error.noEffect;
  if (mayHaveHappened && call.prepared?.effect === "write") {
    const warning = "The call failed part-way, so it may have taken effect. Check before you repeat it.";
    if (result.status === "failure" && error.class === "correctable")
      return finishWithError(`${error.message}\n${warning}`, "uncertain");
    const reason = result.status === "timeout" ? "timeout" : "failure";
    return [becomingUnknown(run, call, reason, error, isOverdue(call.idempotencyKey) ? env.now : undefined)];
  }
  const failed = { type: "tool.failed", ...about(run, call), error } as const;
  if (error.class === "fatal") return [failed, ...failing(run, error)];
  const retry = nextRetry(error, call.attempts, task.retry, env);
  if (retry) return [{ ...failed, ...retry }];
  return finishWithError(
    error.message,
    task.action === "prepare" ? "invalid" : mayHaveHappened ? "uncertain" : undefined,
  );
}

/**
 * What a model call leads to: a reply, a summary, a smaller request, another attempt, the next model, or the end of the
 * run.
 */
function afterModel(
  state: SessionState,
  run: Run,
  { task, result, streamed, shown, asks, unsent, retracts }: Finished & Guarded & { task: ModelTask },
  { env, model, windows }: ResultContext,
): AnyEvent[] {
  const { usage } = result;
  const isSummary = task.purpose === "summary";
  const retraction: AnyEvent[] = streamed ? [{ type: "text.retracted", run: run.id }] : [];
  const error = result.status === "success" ? cancelledError : result.error;
  const failure: ModelFailure = { type: "model.failed", run: run.id, error, usage, unsent };
  if (run.phase === "finalizing") {
    const stopped = isSummary ? { error: cancelledError, unsent: undefined } : { text: shown };
    return [...retraction, { ...failure, ...stopped }];
  }
  if (isSummary) return [afterSummary(state, run, result, env)];

  if (result.status === "success" && result.output.type === "reply") {
    const search = searchOf(run);
    if (search && isProbe(search)) return afterProbe(run, search, usage, env.now);
    const omissions = afterAcceptance(state, run);
    const { content: parts, finish, problem, modelVersion, value } = result.output;
    const content = parts.map((part): AssistantPart => (part.type === "call" ? { ...part, id: env.ids.call() } : part));
    const learnt = model && statedWindow(state, model, result.output.contextWindow);
    const reply = { step: run.steps + 1, content, finish, problem, modelVersion, learnt, value };
    if (asks?.hook === "afterModel")
      return [...retraction, { type: "guard.held", run: run.id, held: { ...asks, reply }, usage }, ...omissions];
    return [
      ...(content.length === 0 || retracts ? retraction : []),
      { type: "model.replied", run: run.id, ...reply, usage },
      ...omissions,
    ];
  }
  if (asks?.hook === "beforeModel") return [{ type: "guard.held", run: run.id, held: asks, usage }];

  const learnt =
    error.code === "context_overflow" && model && learntWindow(state, run, { model, task, error }, windows);
  const usual = learnt
    ? [{ ...failure, retryAt: env.now, learnt }]
    : afterModelFailure(state, run, failure, task.retry, env);
  return [...retraction, ...afterRefusal(state, run, failure, usual, env.now)];
}

/**
 * The events for a task that was aborted only because its runtime is closing. The next driver repeats it, but what it
 * used still counts.
 */
export function afterClosing({ task, result }: Finished): AnyEvent[] {
  if (task.kind !== "model" || result.status === "success" || result.usage.inputTokens === undefined) return [];
  const run = task.contextRef.runId;
  return [
    { type: "text.retracted", run },
    { type: "model.failed", run, error: result.error, usage: result.usage },
  ];
}
