import type { BelayError } from "@agent/contracts";
import type { Manifest } from "../core/agent-plan.ts";
import { findRun, type Run, type SessionState } from "../core/state.ts";
import type { Draft } from "../journal/draft.ts";
import type { DriverContext } from "./context.ts";
import type { Flows } from "./flows.ts";
import type { Done, Launch, TaskPool } from "./task-pool.ts";

/** One pass of the loop: what the driver is to do once the tick's events are stored. */
export type Tick = {
  /** The results that the events record. */
  results: readonly Done[];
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
  draining: boolean;
  claims: Set<string>;
};

/** False for a run that is stopping, has paused or has left the state. */
export function isDriven(state: SessionState, id: string): boolean {
  const run = findRun(state, id);
  return run?.config !== undefined && run.phase !== "finalizing";
}

/** Gives the run this manifest. The map is copied, since a tick may be planned again, and runs that are no longer driven are left out. */
export function useManifest(tick: Tick, draft: Draft, run: Run, manifest: Manifest): void {
  const kept = [...tick.manifests].filter(([id]) => findRun(draft.state, id)?.config);
  tick.manifests = new Map([...kept, [run.id, manifest]]);
  draft.attach(manifest.blob);
}
