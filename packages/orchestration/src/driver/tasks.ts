import type { ModelRequest, RetryPolicy, TaskUnit, ToolTask } from "@agent/contracts";
import type { Manifest } from "../journal/manifest.ts";
import { preparedOf } from "../machine/apply-calls.ts";
import { doubtOf } from "../machine/apply-doubts.ts";
import type { Work } from "../machine/command.ts";
import { messagesOf } from "../machine/history.ts";
import { expected, type Run, type SessionState } from "../machine/state.ts";

const modelTimeoutMs = 600_000;
const prepareTimeoutMs = 60_000;

export function taskIdOf(work: Work): string {
  if (work.kind === "model") return `${work.run.id}:step-${work.run.steps + 1}`;
  return `${work.run.id}:${work.kind}-${work.call.id}`;
}

/** For `reconcile`, the attempt that it asks about. */
export function attemptOf(work: Work): number {
  if (work.kind === "reconcile") return work.call.attempts.started;
  return (work.kind === "model" ? work.run.model : work.call.attempts).started + 1;
}

/** `state` is the one after the work's start was recorded. */
export function taskFor(work: Work, state: SessionState, session: string, manifest: Manifest): TaskUnit {
  const { retry } = manifest.terms;
  if (work.kind !== "model") return toolTaskFor(work, state, session, retry);
  const { key, timeoutMs = modelTimeoutMs } = expected(manifest.models[work.run.choice], "a model");
  return {
    kind: "model",
    model: key,
    timeoutMs,
    input: requestFor(state, work.run, manifest),
    ...baseOf(work, state, session, retry),
  };
}

export function toolTaskFor(
  work: Exclude<Work, { kind: "model" }>,
  state: SessionState,
  session: string,
  retry: RetryPolicy,
): ToolTask {
  const { kind: action, run, call } = work;
  const input = {
    callId: call.id,
    tool: call.tool,
    // A repeated call can have other arguments, and `reconcile` is asked about the attempt that was made.
    arguments: action === "reconcile" ? JSON.stringify(doubtOf(state, call).input) : call.arguments,
    idempotencyKey: call.idempotencyKey,
    fingerprint: action === "execute" ? preparedOf(call).fingerprint : undefined,
    scope: state.scope,
    data: run.data === undefined ? undefined : structuredClone(run.data),
  };
  const timeoutMs = action === "prepare" ? prepareTimeoutMs : preparedOf(call).timeoutMs;
  return { kind: "tool", action, timeoutMs, input, ...baseOf(work, state, session, retry) };
}

function baseOf(
  work: Work,
  state: SessionState,
  session: string,
  retry: RetryPolicy,
): Omit<TaskUnit, "kind" | "input" | "timeoutMs"> {
  const { id: runId, traceId, agent } = work.run;
  return {
    id: taskIdOf(work),
    traceId,
    attempt: attemptOf(work),
    retry,
    agent,
    contextRef: { session, runId, seq: state.seq },
  };
}

/** The one function that builds a request. It is derived from the state and the manifest, and never stored. */
function requestFor(state: SessionState, run: Run, { system, tools, settings, output }: Manifest): ModelRequest {
  const { toolChoice = "auto" } = settings;
  const isSpent = run.hasCalled && toolChoice !== "auto" && toolChoice !== "none";
  return {
    messages: system.concat(messagesOf(state.history)),
    tools,
    settings: isSpent ? { ...settings, toolChoice: "auto" } : settings,
    ...(output && { output }),
  };
}
