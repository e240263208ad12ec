import { hash } from "node:crypto";
import type { Ids } from "@agent/contracts";
import type { NewEvent } from "../journal/events.ts";
import { exceeded, limitsOf } from "../machine/budget.ts";
import { wantsTurn } from "../machine/phases.ts";
import { stepScope } from "../machine/rounds.ts";
import type { Run, SessionState } from "../machine/state.ts";
import { childrenOf } from "../machine/tree.ts";
import type { Asked, Standing } from "./live-flow.ts";

/** How many of a flow's steps are at work at a time. Every event costs in proportion to the open ones. */
const mostAtWork = 64;

/** What to record, now that the flow's function stands so. */
export function flowEvents(state: SessionState, run: Run, standing: Standing, isIdle: boolean, ids: Ids): NewEvent[] {
  if (standing.type === "busy") return [];
  if (standing.type === "ended") {
    const charges = (standing.charges ?? []).map((usage): NewEvent => ({ type: "guard.charged", run: run.id, usage }));
    return [...charges, endingOf(run.id, standing)];
  }
  if (standing.fresh.length === 0) return isIdle ? [{ type: "run.paused", run: run.id }] : [];

  const { steps = Infinity } = limitsOf(run);
  const atWork =
    run.calls.filter(({ status }) => status === "ready" || status === "running").length +
    childrenOf(state, run).filter(wantsTurn).length;
  if (run.steps >= steps)
    return atWork > 0 ? [] : [endingOf(run.id, { type: "ended", error: exceeded("steps", steps) })];
  const room = Math.max(0, Math.min(mostAtWork - atWork, steps - run.steps));
  return standing.fresh.slice(0, room).map((step) => reaching(state, run, step, ids.call()));
}

function endingOf(run: string, end: Extract<Standing, { type: "ended" }>): NewEvent {
  if ("error" in end)
    return { type: "run.stopping", run, ending: { status: "failed", error: end.error }, retry: end.retry };
  if (end.asks) return { type: "guard.held", run, held: { hook: "onOutput", message: end.asks, input: end.output } };
  return { type: "run.stopping", run, ending: { status: "done", output: end.output } };
}

function reaching(
  state: SessionState,
  run: Run,
  { name, signature, tool, load, agents, ...prepared }: Asked,
  call: string,
): NewEvent {
  const known = JSON.stringify([stepScope(state, run), run.agent, prepared.fingerprint]);
  const identity = [hash("sha256", known, "base64url").slice(0, 22)];
  return { type: "step.reached", run: run.id, call, tool: name, prepared: { ...prepared, identity } };
}
