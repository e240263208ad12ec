import {
  type BelayError,
  isBelayError,
  type ModelRequest,
  type RunError,
  type Secrets,
  secretsOf,
} from "@agent/contracts";
import type { Manifest, Step } from "../core/agent-plan.ts";
import { failing, type ModelWork, starting, type Work } from "../core/command.ts";
import { unknownAgent } from "../core/errors.ts";
import { expected, findRun } from "../core/lookups.ts";
import type { Run, SessionState } from "../core/state.ts";
import { taskIdOf } from "../core/tasks.ts";
import { hasArtifacts } from "../features/artifacts/artifacts.ts";
import { windowKey } from "../features/compaction/window.ts";
import { failingWith } from "../features/credentials/missing-credentials.ts";
import { changeOf } from "../features/guards/guard-model.ts";
import { isJustHanded } from "../features/handoffs/handoffs.ts";
import { becomingUnknown } from "../features/unknown-outcomes/results.ts";
import { rootIdOf } from "../features/unknown-outcomes/state.ts";
import type { Draft } from "../journal/draft.ts";
import { secretInName } from "../journal/without-secrets.ts";
import { standardRequest } from "../kinds/agent/agent.ts";
import { isConsolidation } from "../kinds/consolidation/consolidation.ts";
import { flowEvents } from "../kinds/flow/flow-events.ts";
import { type Decision, decide, hasStarted } from "../machine/decide.ts";
import type { AnyEvent } from "../machine/features.ts";
import { opening } from "../machine/interrupts.ts";
import { afterClosing, eventsFor } from "../machine/results.ts";
import { modelTask, planRequest, taskFor } from "../machine/tasks.ts";
import type { AsyncContexts } from "./async-contexts.ts";
import type { DriverContext } from "./context.ts";
import type { Flows } from "./flows.ts";
import { currentManifest } from "./manifests.ts";
import type { FinishedTask, Launch, TaskPool } from "./task-pool.ts";
import type { ToolListings } from "./tool-listings.ts";

// One tick of the driver's loop: turning results and decisions into events, and listing the tasks to start once those
// are stored.

/** One pass of the loop: what the driver is to do once the tick's events are stored. */
export type Tick = {
  /** The results that the events record. */
  results: readonly FinishedTask[];
  hasEvents?: boolean;
  /** The tasks to start, and those that are due but wait for a slot, by id. */
  launches: Map<string, Launch>;
  queued: Set<string>;
  /** When something next falls due by time alone. */
  wakeAt?: number;
  /** By run id, the manifests of the runs that this driver has given a turn. */
  manifests: ReadonlyMap<string, Manifest>;
  /** Set if this process does not have the next run's agent. */
  blocked?: BelayError;
  /** The next run was asked for in another process, which should drive it. */
  yields?: boolean;
};

/** What planning a tick reads. While `draining`, the runtime is closing and nothing new is started. */
export type Planner = Pick<Tick, "manifests"> & {
  context: DriverContext;
  pool: TaskPool;
  session: string;
  flows: Flows;
  listings: ToolListings;
  draining: boolean;
  claims: Set<string>;
  asyncContexts: AsyncContexts;
};

/** False for a run that is stopping, has paused or has left the state. */
export function isDriven(state: SessionState, id: string): boolean {
  const run = findRun(state, id);
  return run?.config !== undefined && run.phase !== "finalizing";
}

/**
 * Gives the run this manifest. The map is copied, since a tick may be planned again, and runs that are no longer driven
 * are left out.
 */
function useManifest(tick: Tick, draft: Draft, run: Run, manifest: Manifest): void {
  const kept = [...tick.manifests].filter(([id]) => findRun(draft.state, id)?.config);
  tick.manifests = new Map([...kept, [run.id, manifest]]);
  draft.attach(manifest.blob);
}

/** A tick with this many events leaves the rest to the next, so that it holds neither the loop nor the store long. */
const mostEvents = 256;

/**
 * Records the results that have come and then all that is due, deciding again after each event. It starts nothing, so
 * it can be repeated.
 */
export function planTick(draft: Draft, planner: Planner): Tick {
  const { pool, manifests } = planner;
  const tick: Tick = { results: pool.results(), launches: new Map(), queued: new Set(), manifests };
  for (const done of tick.results) recordResult(done, draft, planner);
  for (let hasChanged = true; hasChanged && draft.entries.length < mostEvents; ) {
    tick.queued.clear();
    tick.wakeAt = undefined;
    hasChanged = decide(draft.state).some((command) => carryOut(command, draft, tick, planner));
  }
  if (draft.entries.length >= mostEvents) wakeBy(tick, draft.now);
  tick.hasEvents = draft.entries.length > 0;
  return tick;
}

function recordResult(done: FinishedTask, draft: Draft, { context, draining }: Planner): void {
  const { task, result, model } = done;
  const { windows, overdueWrites } = context;
  const wasAborted = draining && result.status === "cancelled" && isDriven(draft.state, task.contextRef.runId);
  const isOverdue = (key: string): boolean => overdueWrites.has(key);
  draft.addAll(
    wasAborted ? afterClosing(done) : eventsFor(draft.state, done, { env: draft, model, windows, isOverdue }),
  );
  const stated = result.status !== "success" && result.error.code === "context_overflow" && result.error.contextWindow;
  if (model && stated && !model.hasOwnKey) windows.set(windowKey(model), stated);
}

/** Carries out one decision, or notes when it falls due. Returns whether the state has changed. */
function carryOut(command: Decision, draft: Draft, tick: Tick, planner: Planner): boolean {
  const { context, session, claims, asyncContexts } = planner;
  if (command.notBefore !== undefined && command.notBefore > draft.now) {
    wakeBy(tick, command.notBefore);
    return false;
  }
  const { seq } = draft.state;
  if (command.kind === "record") for (const event of command.events) recordEvent(event, draft, claims);
  else if (command.kind === "ask") draft.add(opening(draft.state, command.ask, session, context.reminds, draft));
  else if (planner.draining) return false;
  else if (command.kind === "flow") lookAtFlow(command.run, command.isIdle, draft, tick, planner);
  // These two call the agent's own functions, such as its instructions and its prompt builder.
  else if (command.kind !== "activate") asyncContexts.of(command.run)(() => startWork(command, draft, tick, planner));
  else if (command.run.parent || claims.has(command.run.id))
    asyncContexts.of(command.run)(() => activate(command.run, draft, tick, planner));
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

function lookAtFlow(run: Run, isIdle: boolean, draft: Draft, tick: Tick, { flows, context }: Planner): void {
  const status = flows.of(run.id)?.status(run, draft.now) ?? { type: "busy" };
  if (status.type === "busy" && status.until) wakeBy(tick, status.until);
  draft.addAll(
    flowEvents(draft.state, run, status, isIdle, draft.ids, (step) =>
      unstorableName(step, secretsOf(context.secrets, draft.state.scope)),
    ),
  );
}

/** A step is found again by its name, its child by its agent's, and an entry of the board by its key. */
function unstorableName({ name, action, input }: Step, secrets: Secrets): RunError | undefined {
  return secretInName(secrets, {
    "step name": name,
    "agent name": action?.type === "delegate" ? action.agent : undefined,
    "board key": action?.type === "board" ? (input as { key: string }).key : undefined,
  });
}

/** Gives the run its turn, under the manifest that the current code makes for it. */
function activate(run: Run, draft: Draft, tick: Tick, { context, session, flows, listings }: Planner): void {
  if (flows.isReplaying(findRun(draft.state, run.parent?.run))) return;
  // A child, or an agent that is handed to, comes from the same team as the agent before it.
  const before = tick.manifests.get(run.parent?.run ?? (isJustHanded(run) ? run.id : ""));
  const agent = flows.agentOf(draft.state, run, before?.agent.team);
  if (!agent) {
    tick.blocked = unknownAgent(run.agent, context.agents, run.parent?.root ?? run.id);
    return;
  }
  const listed = isConsolidation(run) ? agent : listings.agentFor(agent, draft.state, run);
  if (!listed) return;
  if ("code" in listed) return void draft.addAll(failingWith(draft.state, run, listed));
  const manifest = currentManifest(context.manifestOf, listed, { state: draft.seenBy(run), session, run });
  if ("code" in manifest) return void draft.addAll(failing(run, manifest));
  const limits = flows.changedLimits(draft.state, run);
  if (limits) draft.add({ type: "run.resumed", run: run.id, limits });
  useManifest(tick, draft, run, manifest);
  draft.add({ type: hasStarted(run) ? "run.continued" : "run.started", run: run.id, terms: manifest.config });
}

/**
 * Records the start of the work and adds its task to the tick, unless it is running already or must wait for a slot.
 */
function startWork(work: Work, draft: Draft, tick: Tick, planner: Planner): void {
  const { context, pool, flows, session } = planner;
  const [{ run }, id] = [work, taskIdOf(work)];
  const manifest = expected(tick.manifests.get(run.id), "a manifest");
  if (pool.isRunning(id) || tick.launches.has(id) || flows.isReplaying(run)) return;
  if (isModelWork(work)) return void startModel(run, manifest, draft, tick, planner);

  // An earlier attempt at this write is still running here. The journal can say that it has ended, but only because
  // this process was too busy to send a heartbeat. So the outcome becomes unknown again, and the write is not repeated.
  if (work.kind === "execute" && context.overdueWrites.has(work.call.idempotencyKey)) {
    const error = { class: "transient", code: "timeout", message: `${work.call.tool} is still running.` } as const;
    return void draft.add(becomingUnknown(run, work.call, "timeout", error, draft.now));
  }
  if (!getsSlot(work, tick, pool)) return;
  if (work.kind === "execute") draft.add(starting(run, work.call));
  const { agent, config } = manifest;
  const task = taskFor(work, { state: draft.seenBy(run), session, retry: config.retry }, agent);
  const step = task.kind === "tool" ? flows.of(run.id)?.step(task.input.tool)?.tool : undefined;
  tick.launches.set(id, { work, agent, step, task });
}

function isModelWork(work: Work): work is ModelWork {
  return work.kind === "model" || work.kind === "summary";
}

function getsSlot(work: Work, tick: Tick, pool: TaskPool, provider?: string): boolean {
  if (pool.hasSlot(work, provider)) return true;
  tick.queued.add(taskIdOf(work));
  return false;
}

/** Starts a step's request, or the one thing that must come before it: a new tool, a summary or a compaction. */
function startModel(run: Run, manifest: Manifest, draft: Draft, tick: Tick, planner: Planner): void {
  const { context, pool, session } = planner;
  const { agent, config } = manifest;
  try {
    if (hasArtifacts(draft.state) && !manifest.readsArtifacts) return void revise(run, manifest, draft, tick, planner);
    const planned = planRequest(draft.seenBy(run), run, manifest, context.windows, draft);
    if (!("work" in planned)) return void draft.add(planned);
    const { work, model } = planned;
    if (!getsSlot(work, tick, pool, model.provider)) return;

    // The user's prompt builder runs before the event is added, so that no call is counted if it fails.
    const { event, request } = planned.start();
    draft.add(event);
    const standard = (): ModelRequest => standardRequest(draft.seenBy(run), run, manifest);
    if (request && work.kind === "model")
      draft.add({ type: "request.changed", run: run.id, change: changeOf(standard(), request) });
    const task = modelTask(work, { state: draft.state, session, retry: config.retry }, model, request ?? standard());
    tick.launches.set(task.id, { work, task, agent, model });
  } catch (error) {
    if (!isBelayError(error)) throw error;
    draft.addAll(failing(run, error));
  }
}

/** Gives the run a new manifest that adds the tool that reads artifacts, and keeps its models. */
function revise(run: Run, { agent, choice }: Manifest, draft: Draft, tick: Tick, { context, session }: Planner): void {
  const manifest = currentManifest(context.manifestOf, agent, { state: draft.seenBy(run), session, run }, choice);
  if ("code" in manifest) return void draft.addAll(failing(run, manifest));
  useManifest(tick, draft, run, manifest);
  draft.add({ type: "run.revised", run: run.id, terms: manifest.config });
}
