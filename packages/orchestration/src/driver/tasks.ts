import type { AgentTask, ModelRequest, ModelTask, RetryPolicy, TaskUnit, ToolTask } from "@agent/contracts";
import { artifactReader } from "../journal/artifacts.ts";
import type { ModelPlan } from "../journal/manifest.ts";
import { preparedOf } from "../machine/apply-calls.ts";
import { doubtOf } from "../machine/apply-doubts.ts";
import { delegationOf } from "../machine/children.ts";
import type { CallWork, ChildWork, Work } from "../machine/command.ts";
import type { SessionState } from "../machine/state.ts";

const modelTimeoutMs = 600_000;
const prepareTimeoutMs = 60_000;

export function taskIdOf(work: Work): string {
  const { id, steps } = work.run;
  if ("call" in work) return `${id}:${work.kind}-${work.call.id}`;
  if (work.kind === "summary") return `${id}:summary-${steps + 1}-${work.run.model.started}`;
  return work.kind === "model" ? `${id}:step-${steps + 1}` : `${id}:${work.kind}`;
}

/** For `reconcile`, the attempt that it asks about. */
export function attemptOf(work: Work): number {
  if ("call" in work) return work.call.attempts.started + (work.kind === "reconcile" ? 0 : 1);
  return work.kind === "model" ? work.run.model.started + 1 : 1;
}

/** `state` is the one after the work's start was recorded. */
export function modelTaskFor(
  work: Work,
  { key, timeoutMs = modelTimeoutMs }: ModelPlan,
  input: ModelRequest,
  place: { state: SessionState; session: string; retry: RetryPolicy },
): ModelTask {
  const purpose = work.kind === "summary" ? "summary" : work.run.consolidation && "memory";
  return {
    kind: "model",
    model: key,
    timeoutMs,
    input,
    ...(purpose && { purpose }),
    ...baseOf(work, place.state, place.session, place.retry),
  };
}

export function toolTaskFor(work: CallWork, state: SessionState, session: string, retry: RetryPolicy): ToolTask {
  const { kind: action, run, call } = work;
  // An artifact may be the rest of an untrusted result.
  const isUntrusted =
    call.prepared?.untrusted || (call.tool === artifactReader && !run.flow && state.untrusted !== undefined);
  const input = {
    callId: call.id,
    tool: call.tool,
    arguments: argumentsFor(work, state),
    idempotencyKey: call.idempotencyKey,
    fingerprint: action === "execute" ? preparedOf(call).fingerprint : undefined,
    scope: state.scope,
    tools: run.tools,
    data: run.data === undefined ? undefined : structuredClone(run.data),
    ...(isUntrusted && action !== "prepare" && { untrusted: true as const }),
  };
  const timeoutMs = action === "prepare" ? prepareTimeoutMs : preparedOf(call).timeoutMs;
  return {
    kind: "tool",
    action,
    timeoutMs,
    input,
    ...(run.flow && { purpose: "flow" }),
    ...baseOf(work, state, session, retry),
  };
}

export function agentTaskFor(work: ChildWork, state: SessionState, session: string, retry: RetryPolicy): AgentTask {
  const { agent: targetAgent, task, asData } = delegationOf(work.call);
  const input = asData ? JSON.stringify(task) : task;
  return {
    kind: "agent",
    callId: work.call.id,
    targetAgent,
    input,
    timeoutMs: prepareTimeoutMs,
    ...baseOf(work, state, session, retry),
  };
}

function argumentsFor({ kind, call }: CallWork, state: SessionState): string {
  // A repeated call can have other arguments, and `reconcile` is asked about the attempt that was made.
  if (kind === "reconcile") return JSON.stringify(doubtOf(state, call).input);
  const asked = kind === "prepare" ? call.prepared?.asked : undefined;
  return asked === undefined ? call.arguments : JSON.stringify(asked);
}

export function baseOf(
  work: Work,
  state: SessionState,
  session: string,
  retry: RetryPolicy,
): Omit<TaskUnit, "kind" | "input" | "timeoutMs"> {
  const { id: runId, traceId, agent, parent } = work.run;
  return {
    id: taskIdOf(work),
    traceId,
    attempt: attemptOf(work),
    retry,
    agent,
    contextRef: { session, runId, seq: state.seq, ...(parent && { rootRunId: parent.root }) },
  };
}
