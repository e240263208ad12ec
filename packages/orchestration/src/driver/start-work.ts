import { isBelayError, type ModelRequest } from "@agent/contracts";
import type { Manifest } from "../core/agent-plan.ts";
import { failing, type ModelWork, starting, type Work } from "../core/command.ts";
import { expected, type Run } from "../core/state.ts";
import { taskIdOf } from "../core/tasks.ts";
import { hasArtifacts } from "../features/artifacts/artifacts.ts";
import { changeOf } from "../features/guards/guard-request.ts";
import { becomingUnknown } from "../features/unknown-outcomes/results.ts";
import type { Draft } from "../journal/draft.ts";
import { standardRequest } from "../kinds/agent/request.ts";
import { planRequest } from "../machine/plan-request.ts";
import { modelTask, taskFor } from "../machine/tasks.ts";
import { currentManifest } from "./current-manifest.ts";
import type { TaskPool } from "./task-pool.ts";
import { type Planner, type Tick, useManifest } from "./tick.ts";

/** Records the start of the work and adds its task to the tick, unless it is running already or must wait for a slot. */
export function startWork(work: Work, draft: Draft, tick: Tick, planner: Planner): void {
  const { context, pool, flows, session } = planner;
  const [{ run }, id] = [work, taskIdOf(work)];
  const manifest = expected(tick.manifests.get(run.id), "a manifest");
  if (pool.isRunning(id) || tick.launches.has(id) || flows.isReplaying(run)) return;
  if (isModelWork(work)) return void startModel(run, manifest, draft, tick, planner);

  // The journal can say that an earlier attempt has ended only because this process was too busy to send a heartbeat.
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

/** Gives the run a new manifest with the same models, which has the tool that reads artifacts. */
function revise(run: Run, { agent, choice }: Manifest, draft: Draft, tick: Tick, { context, session }: Planner): void {
  const manifest = currentManifest(context, agent, { state: draft.seenBy(run), session, run }, choice);
  if ("code" in manifest) return void draft.addAll(failing(run, manifest));
  useManifest(tick, draft, run, manifest);
  draft.add({ type: "run.revised", run: run.id, terms: manifest.config });
}
