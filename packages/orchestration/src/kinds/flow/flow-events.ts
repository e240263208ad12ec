import { hash } from "node:crypto";
import type { Ids, RunError } from "@agent/contracts";
import type { NewEvent } from "../../core/events.ts";
import { childrenAtWork } from "../../core/lookups.ts";
import { matching } from "../../core/paged.ts";
import type { Call, Run, SessionState } from "../../core/state.ts";
import { exceeded, limitsOf } from "../../features/budget/limits.ts";
import { hookEvents } from "../../features/guards/guarded.ts";
import type { GuardEvent } from "../../features/guards/guards.ts";
import { stepScope } from "../../features/rounds/rounds.ts";
import type { AskedStep, FlowStatus } from "./live-flow.ts";

/** How many of a flow's steps may be at work at a time. Those that sleep or wait for a person do not count. */
const mostAtWork = 64;

const stepsAtWork = matching<Call>(({ status }) => status === "ready" || status === "running");

/**
 * The events to record for where a flow's function stands: its new steps, a pause, or its end. `faultOf` says why a step
 * cannot be stored, which ends the flow.
 */
export function flowEvents(
  state: SessionState,
  run: Run,
  status: FlowStatus,
  isIdle: boolean,
  ids: Ids,
  faultOf: (step: AskedStep) => RunError | undefined,
): GuardEvent[] {
  if (status.type === "busy") return [];
  if (status.type === "ended") return [...hookEvents(run, { charges: status.charges }), endingOf(run.id, status)];
  if (status.fresh(1).length === 0) return isIdle ? [{ type: "run.paused", run: run.id }] : [];

  const { steps = Infinity } = limitsOf(run);
  const atWork = stepsAtWork(run.calls, mostAtWork).length + childrenAtWork(state, run, mostAtWork).length;
  if (run.steps >= steps)
    return atWork > 0 ? [] : [endingOf(run.id, { type: "ended", error: exceeded("steps", steps) })];
  const room = Math.max(0, Math.min(mostAtWork - atWork, steps - run.steps));
  const fresh = status.fresh(room);
  const fault = fresh.map(faultOf).find(Boolean);
  if (fault) return [endingOf(run.id, { type: "ended", error: { code: fault.code, message: fault.message } })];
  return fresh.map((step) => reaching(state, run, step, ids.call()));
}

function endingOf(run: string, end: Extract<FlowStatus, { type: "ended" }>): GuardEvent {
  if ("error" in end)
    return { type: "run.stopping", run, ending: { status: "failed", error: end.error }, retry: end.retry };
  if (end.asks) return { type: "guard.held", run, held: { hook: "onOutput", message: end.asks, input: end.output } };
  return { type: "run.stopping", run, ending: { status: "done", output: end.output } };
}

function reaching(
  state: SessionState,
  run: Run,
  { name, signature, tool, load, agents, ...prepared }: AskedStep,
  call: string,
): NewEvent {
  const known = JSON.stringify([stepScope(state, run), run.agent, prepared.fingerprint]);
  const identity = [hash("sha256", known, "base64url").slice(0, 22)];
  return { type: "step.reached", run: run.id, call, tool: name, prepared: { ...prepared, identity } };
}
