import type { BelayError } from "@agent/contracts";
import type { Flows } from "../flows/flows.ts";
import type { Draft } from "../journal/draft.ts";
import type { Manifest } from "../journal/manifest.ts";
import type { Work } from "../machine/command.ts";
import { findRun, type Run } from "../machine/state.ts";
import type { DriverContext } from "./context.ts";
import type { Launch, TaskPool } from "./task-pool.ts";
import { taskIdOf } from "./tasks.ts";

/** What the driver is to do once the draft is stored. */
export type Turn = {
  launches: Map<string, Launch>;
  /** Tasks that are due but wait for a slot. */
  queued: Set<string>;
  wakeAt?: number;
  /** Those of the runs that this driver has given a turn. */
  manifests: ReadonlyMap<string, Manifest>;
  /** The next run's agent is not one of this process's. */
  blocked?: BelayError;
  /** The next run was asked for elsewhere. */
  yields?: boolean;
};

export type Planner = {
  context: DriverContext;
  pool: TaskPool;
  session: string;
  manifests: ReadonlyMap<string, Manifest>;
  flows: Flows;
  draining: boolean;
  claims: Set<string>;
};

/** Whether the work can start now. If not, it waits for a slot. */
export function getsSlot(work: Work, turn: Turn, { pool }: Planner, provider?: string): boolean {
  if (pool.hasSlot(work, provider)) return true;
  turn.queued.add(taskIdOf(work));
  return false;
}

/** A copy, since a turn may be planned again. Those of runs that are no longer being driven are left out. */
export function withManifest(turn: Turn, { state }: Draft, run: Run, manifest: Manifest): void {
  const kept = [...turn.manifests].filter(([id]) => findRun(state, id)?.terms);
  turn.manifests = new Map([...kept, [run.id, manifest]]);
}
