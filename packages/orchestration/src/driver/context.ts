import type { Delta, Executor, Json, Secrets, Store } from "@agent/contracts";
import type { NewEvent } from "../journal/events.ts";
import type { AgentPlan, Manifest } from "../journal/manifest.ts";
import type { Semaphore } from "./semaphore.ts";

/** What all the drivers of one runtime share. */
export type DriverContext = {
  store: Store;
  /** Never rejects. */
  executor: Executor;
  secrets: Secrets;
  agents: ReadonlyMap<string, AgentPlan>;
  manifestOf(agent: AgentPlan, context: { data?: Json; scope?: string }): Manifest;
  slots: { tools: Semaphore; providers: ReadonlyMap<string, Semaphore> };
  /** `seq` is the journal's length when the attempt began. */
  onDelta(session: string, delta: Delta & { run: string; seq: number }): void;
  /** Appends without a lease. Never rejects. */
  recordLate(session: string, traceId: string, event: NewEvent): Promise<void>;
};
