import { failing } from "../core/command.ts";
import { unknownAgent } from "../core/errors.ts";
import { findRun, type Run } from "../core/state.ts";
import { windowKey } from "../features/compaction/window.ts";
import { isJustHanded } from "../features/handoffs/handoffs.ts";
import { rootIdOf } from "../features/unknown-outcomes/state.ts";
import type { Draft } from "../journal/draft.ts";
import { flowEvents } from "../kinds/flow/flow-events.ts";
import { type Decision, decide, hasStarted } from "../machine/decide.ts";
import type { AnyEvent } from "../machine/features.ts";
import { opening } from "../machine/interrupts.ts";
import { afterClosing } from "../machine/model-results.ts";
import { eventsFor } from "../machine/results.ts";
import { currentManifest } from "./current-manifest.ts";
import { startWork } from "./start-work.ts";
import type { Done } from "./task-pool.ts";
import { isDriven, type Planner, type Tick, useManifest } from "./tick.ts";

/** Records the results that have come and then all that is due, deciding again after each event. It starts nothing, so it can be repeated. */
export function planTick(draft: Draft, planner: Planner): Tick {
  const { pool, manifests } = planner;
  const tick: Tick = { results: pool.results(), launches: new Map(), queued: new Set(), manifests };
  for (const done of tick.results) recordResult(done, draft, planner);
  do {
    tick.queued.clear();
    tick.wakeAt = undefined;
  } while (decide(draft.state).some((command) => carryOut(command, draft, tick, planner)));
  tick.hasEvents = draft.entries.length > 0;
  return tick;
}

function recordResult(done: Done, draft: Draft, { context, draining }: Planner): void {
  const { task, result, model } = done;
  const { windows, overdueWrites } = context;
  const wasAborted = draining && result.status === "cancelled" && isDriven(draft.state, task.contextRef.runId);
  const isOverdue = (key: string): boolean => overdueWrites.has(key);
  draft.addAll(
    wasAborted ? afterClosing(done) : eventsFor(draft.state, done, { env: draft, model, windows, isOverdue }),
  );
  const stated = result.status !== "success" && result.error.code === "context_overflow" && result.error.contextWindow;
  if (model && stated) windows.set(windowKey(model), stated);
}

/** Returns whether the state has changed. */
function carryOut(command: Decision, draft: Draft, tick: Tick, planner: Planner): boolean {
  const { context, session, claims } = planner;
  if (command.notBefore !== undefined && command.notBefore > draft.now) {
    wakeBy(tick, command.notBefore);
    return false;
  }
  const { seq } = draft.state;
  if (command.kind === "record") for (const event of command.events) recordEvent(event, draft, claims);
  else if (command.kind === "ask") draft.add(opening(draft.state, command.ask, session, context.reminds, draft));
  else if (planner.draining) return false;
  else if (command.kind === "flow") lookAtFlow(command.run, command.isIdle, draft, tick, planner);
  else if (command.kind !== "activate") startWork(command, draft, tick, planner);
  else if (command.run.parent || claims.has(command.run.id)) activate(command.run, draft, tick, planner);
  else tick.yields = true;
  return draft.state.seq !== seq;
}

function wakeBy(tick: Tick, at: number): void {
  tick.wakeAt = Math.min(tick.wakeAt ?? Infinity, at);
}

function recordEvent(event: AnyEvent, draft: Draft, claims: Set<string>): void {
  const root = rootIdOf(draft.state, event.run);
  draft.add(event);
  // These events can set a paused run going. No other process knows of that, so this driver claims the run.
  if (/^(interrupt\.closed|tool\.withdrawn|tool\.finished)$/.test(event.type)) claims.add(root);
}

function lookAtFlow(run: Run, isIdle: boolean, draft: Draft, tick: Tick, { flows }: Planner): void {
  const status = flows.of(run.id)?.status(run, draft.now) ?? { type: "busy" };
  if (status.type === "busy" && status.until) wakeBy(tick, status.until);
  draft.addAll(flowEvents(draft.state, run, status, isIdle, draft.ids));
}

/** Gives the run its turn, under the manifest that the current code makes for it. */
function activate(run: Run, draft: Draft, tick: Tick, { context, session, flows }: Planner): void {
  if (flows.isReplaying(findRun(draft.state, run.parent?.run))) return;
  // A child, or an agent that is handed to, comes from the same team as the agent before it.
  const before = tick.manifests.get(run.parent?.run ?? (isJustHanded(run) ? run.id : ""));
  const agent = flows.agentOf(draft.state, run, before?.agent.team);
  if (!agent) {
    tick.blocked = unknownAgent(run.agent, context.agents, run.parent?.root ?? run.id);
    return;
  }
  const manifest = currentManifest(context, agent, { state: draft.seenBy(run), session, run });
  if ("code" in manifest) return void draft.addAll(failing(run, manifest));
  const limits = flows.changedLimits(draft.state, run);
  if (limits) draft.add({ type: "run.resumed", run: run.id, limits });
  useManifest(tick, draft, run, manifest);
  draft.add({ type: hasStarted(run) ? "run.continued" : "run.started", run: run.id, terms: manifest.config });
}
