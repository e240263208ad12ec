import type { ModelRequest, TaskUnit } from "@agent/contracts";
import type { Manifest } from "../journal/manifest.ts";
import type { Work } from "../machine/decide.ts";
import { messagesOf } from "../machine/history.ts";
import { expected, type Run, type SessionState } from "../machine/state.ts";

const prepareTimeoutMs = 60_000;

export function taskIdOf(work: Work): string {
  if (work.kind === "model") return `${work.run.id}:step-${work.run.steps + 1}`;
  return `${work.run.id}:${work.kind}-${work.call.id}`;
}

export function attemptOf(work: Work): number {
  return (work.kind === "model" ? work.run.model : work.call.attempts).started + 1;
}

/** `state` is the one after the work's start was recorded. */
export function taskFor(work: Work, state: SessionState, session: string, manifest: Manifest): TaskUnit {
  const { run } = work;
  const base = {
    id: taskIdOf(work),
    traceId: run.traceId,
    attempt: attemptOf(work),
    retry: manifest.terms.retry,
    agent: run.agent,
    contextRef: { session, runId: run.id, seq: state.seq },
  };
  if (work.kind === "model") {
    return {
      kind: "model",
      timeoutMs: manifest.terms.modelTimeoutMs,
      input: requestFor(state, run, manifest),
      ...base,
    };
  }
  const { call } = work;
  const prepared = work.kind === "execute" ? expected(call.prepared, "a prepared call") : undefined;
  const input = {
    callId: call.id,
    tool: call.tool,
    arguments: prepared ? JSON.stringify(prepared.input) : call.arguments,
    idempotencyKey: call.idempotencyKey,
    scope: state.scope,
    data: run.data === undefined ? undefined : structuredClone(run.data),
  };
  return { kind: "tool", action: work.kind, timeoutMs: prepared?.timeoutMs ?? prepareTimeoutMs, input, ...base };
}

/** The one function that builds a request. It is derived from the state and the manifest, and never stored. */
function requestFor(state: SessionState, run: Run, { system, tools, settings }: Manifest): ModelRequest {
  const { toolChoice = "auto" } = settings;
  const isSpent = run.hasCalled && toolChoice !== "auto" && toolChoice !== "none";
  return {
    messages: system.concat(messagesOf(state.history)),
    tools,
    settings: isSpent ? { ...settings, toolChoice: "auto" } : settings,
  };
}
