import type { BelayError } from "@agent/contracts";
import type { Manifest } from "../journal/manifest.ts";
import type { Work } from "../machine/command.ts";
import type { DriverContext } from "./context.ts";
import type { Task } from "./finished.ts";
import type { TaskPool } from "./task-pool.ts";
import { taskIdOf } from "./tasks.ts";

/** What the driver is to do once the draft is stored. */
export type Turn = {
  launches: Map<string, { work: Work; task: Task }>;
  /** Tasks that are due but wait for a slot. */
  queued: Set<string>;
  wakeAt?: number;
  /** The active run's. */
  manifest?: Manifest;
  /** The next run's agent is not one of this process's. */
  blocked?: BelayError;
  /** The next run was asked for elsewhere. */
  yields?: boolean;
};

export type Planner = {
  context: DriverContext;
  pool: TaskPool;
  session: string;
  manifest?: Manifest;
  draining: boolean;
  claims: Set<string>;
};

/** Whether the work can start now. If not, it waits for a slot. */
export function getsSlot(work: Work, turn: Turn, { pool }: Planner, provider?: string): boolean {
  if (pool.hasSlot(work, provider)) return true;
  turn.queued.add(taskIdOf(work));
  return false;
}
