import {
  type ContentPart,
  type ExecutionResult,
  type MemoryTask,
  type Message,
  type RetryPolicy,
  type TaskBase,
  type TaskUnit,
  type ToolTask,
  visibleParts,
} from "@agent/contracts";
import type { Work } from "./command.ts";
import type { CallResult } from "./events.ts";
import type { SessionState } from "./state.ts";

/** Middleware's look at an input, which needs no executor. */
export type CheckTask = TaskBase & { kind: "check"; input: readonly Message[] };

export type Task = TaskUnit | MemoryTask | CheckTask;

/** A task that has ended. `streamed` says whether readers were shown deltas of this attempt. */
export type Finished = { task: Task; result: ExecutionResult; streamed: boolean; startedAt: number };

/** Where a task belongs. `state` is the one after the task's start was recorded. */
export type TaskPlace = { state: SessionState; session: string; retry: RetryPolicy };

export const prepareTimeoutMs = 60_000;

/** The same for every attempt at the work, so that the driver can tell what is already running. */
export function taskIdOf(work: Work): string {
  const { id, steps } = work.run;
  if ("call" in work) return `${id}:${work.kind}-${work.call.id}`;
  if (work.kind === "summary") return `${id}:summary-${steps + 1}-${work.run.model.started}`;
  return work.kind === "model" ? `${id}:step-${steps + 1}` : `${id}:${work.kind}`;
}

/** The number of the attempt that the work makes. For `reconcile`, it is the attempt that is asked about. */
function attemptOf(work: Work): number {
  if ("call" in work) return work.call.attempts.started + (work.kind === "reconcile" ? 0 : 1);
  return work.kind === "model" ? work.run.model.started + 1 : 1;
}

/** The fields that every kind of task has. */
export function taskBase(work: Work, { state, session, retry }: TaskPlace, timeoutMs: number): TaskBase {
  const { id: runId, traceId, agent, parent } = work.run;
  const contextRef = { session, runId, seq: state.seq, ...(parent && { rootRunId: parent.root }) };
  return { id: taskIdOf(work), traceId, attempt: attemptOf(work), timeoutMs, retry, agent, contextRef };
}

/**
 * What a tool said, for the journal. Every result of a tool goes through here, so that none escapes the mark
 * `untrusted`.
 */
export function callResult({ input: { untrusted } }: ToolTask, content: ContentPart[], isError = false): CallResult {
  return untrusted ? { content: visibleParts(content), isError, untrusted } : { content, isError };
}
