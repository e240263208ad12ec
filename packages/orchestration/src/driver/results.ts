import { type AgentTask, type ExecutionResult, type ToolTask, textPart } from "@agent/contracts";
import { withOwnCallIds } from "../ids.ts";
import type { Draft } from "../journal/draft.ts";
import type { CallResult, NewEvent } from "../journal/events.ts";
import type { Manifest } from "../journal/manifest.ts";
import { isGoingOn } from "../machine/apply-doubts.ts";
import { finishing } from "../machine/children.ts";
import { type Call, findCall, findDoubt, findRun, type Run } from "../machine/state.ts";
import { failure } from "../machine/wording.ts";
import { retryDelay } from "./backoff.ts";
import { callResult } from "./call-result.ts";
import type { DriverContext } from "./context.ts";
import { findingOf } from "./findings.ts";
import { type Finished, stop } from "./finished.ts";
import { afterCheck, afterWithholding } from "./guard-results.ts";
import { afterMemory } from "./memory-tasks.ts";
import { afterModel, afterSummary } from "./model-results.ts";
import { type Stragglers, shortestVouchMs } from "./stragglers.ts";

/** What a result means for the journal. This is where the three classes of error are told apart. */
export function eventsFor(
  draft: Draft,
  finished: Finished,
  context: DriverContext,
  manifest: Manifest | undefined,
): NewEvent[] {
  const run = findRun(draft.state, finished.task.contextRef.runId);
  if (!run) return [];
  const { charges = [], change, altered } = finished;
  const notes: NewEvent[] = charges.map((usage) => ({ type: "guard.charged", run: run.id, usage }));
  if (change) notes.push({ type: "request.changed", run: run.id, change });
  if (altered) notes.push({ type: "guard.altered", run: run.id });
  return notes.concat(afterTask(draft, run, finished, context, manifest));
}

function afterTask(
  draft: Draft,
  run: Run,
  finished: Finished,
  { stragglers, windows }: DriverContext,
  manifest: Manifest | undefined,
): NewEvent[] {
  const [state, now] = [draft.seenBy(run), draft.now];
  const { task, result, withheld } = finished;
  if (task.kind === "check") return afterCheck(run, finished);
  if (task.kind === "agent") return afterAdmission(run, task, result, draft);
  if (task.purpose === "summary") return afterSummary(draft, run, finished);
  if (task.kind === "model")
    return afterModel(
      { state, now, ids: draft.ids, random: draft.random },
      run,
      { ...finished, task },
      { model: manifest?.lineup.models[run.choice], windows },
    );
  if (task.purpose === "memory") return afterMemory(state, run, task, finished);
  const call = findCall(run, task.input.callId);
  // Meanwhile the run may have stopped, or a late result or a person may have settled the call.
  if (!call || call.status === "finished" || (task.action !== "execute" && !isGoingOn(run))) return [];
  if (task.action === "prepare" && call.status !== "new") return [];
  if (task.action !== "reconcile") {
    const usual = afterTool(run, call, task, result, { now, stragglers, random: draft.random });
    return withheld ? afterWithholding(draft, run, call, { result, withheld }, usual) : usual;
  }

  const doubt = findDoubt(state, call.idempotencyKey);
  if (!doubt?.next || doubt.next.step === "ask" || doubt.attempt !== task.attempt) return [];
  // It looked before a person allowed the retry, or before the attempt ended, and is asked again.
  if (doubt.next.step === "retry" && finished.startedAt < (doubt.runningUntil ?? 0)) return [];
  const finding = findingOf(doubt, task, result, finished.startedAt, now);
  return [{ type: "tool.reconciled", run: run.id, call: call.id, tool: call.tool, finding }];
}

/** A child is never tried again whole, but its admission can be. */
function afterAdmission(run: Run, task: AgentTask, result: ExecutionResult, { now, ids, random }: Draft): NewEvent[] {
  const call = findCall(run, task.callId);
  if (!call || call.status === "finished" || !isGoingOn(run)) return [];
  const about = { run: run.id, call: call.id, tool: call.tool };
  if (result.status !== "success") {
    const { error } = result;
    const delay = retryDelay(error, call.attempts.failed + 1, task.retry, random());
    if (delay !== undefined) return [{ type: "tool.failed", ...about, error, retryAt: now + delay }];
    return [finishing(run, call, { ...failure(error.message), code: error.code })];
  }
  const input = withOwnCallIds(result.output.type === "admitted" ? result.output.messages : [], ids);
  return [
    { type: "tool.started", ...about, attempt: task.attempt },
    { type: "child.queued", run: ids.run(), parent: run.id, call: call.id, agent: task.targetAgent, input },
  ];
}

function afterTool(
  run: Run,
  call: Call,
  task: ToolTask,
  result: ExecutionResult,
  { now, stragglers, random }: { now: number; random(): number; stragglers: Stragglers },
): NewEvent[] {
  const about = { run: run.id, call: call.id, tool: call.tool };
  const finish = { type: "tool.finished", durationMs: result.usage.durationMs, ...about } as const;
  if (result.status === "success") {
    const { output } = result;
    if (output.type === "result") return [{ ...finish, result: callResult(task, output.content) }];
    if (output.type !== "prepared") throw new Error(`A tool task gave the output "${output.type}".`);
    const { type: _, ...prepared } = output;
    return [{ type: "tool.prepared", ...about, prepared }];
  }

  const { error } = result;
  const told = (text: string): CallResult => ({
    ...callResult(task, [textPart(text)], true),
    ...(run.flow && { code: error.code }),
  });
  const mayHaveHappened = task.action === "execute" && call.prepared?.effect !== "read" && !error.noEffect;
  if (mayHaveHappened && call.prepared?.effect === "write") {
    if (result.status !== "failure" || error.class !== "correctable") {
      const reason = result.status === "timeout" ? "timeout" : "failure";
      const runningUntil = stragglers.has(call.idempotencyKey) ? now + shortestVouchMs : undefined;
      return [{ type: "tool.doubted", ...about, reason, error, runningUntil }];
    }
    const text = `${error.message}\nThe call failed part-way, so it may have taken effect. Check before you repeat it.`;
    return [{ ...finish, result: told(text), mark: "uncertain" }];
  }
  if (error.class === "fatal") return [{ type: "tool.failed", ...about, error }, ...stop(run, error)];

  const delay = retryDelay(error, call.attempts.failed + 1, task.retry, random());
  if (delay !== undefined) return [{ type: "tool.failed", ...about, error, retryAt: now + delay }];
  const mark = task.action === "prepare" ? "invalid" : mayHaveHappened ? "uncertain" : undefined;
  return [{ ...finish, result: told(error.message), mark }];
}
