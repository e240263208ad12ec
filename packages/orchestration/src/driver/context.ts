import type { Clock, Delta, Ids, RunNode, Secrets, Store, TextFilter } from "@agent/contracts";
import type { AgentPlan, Manifest } from "../core/agent-plan.ts";
import type { Run } from "../core/state.ts";
import type { ManifestContext } from "./build-manifest.ts";
import type { CheckedExecutor } from "./checked-executor.ts";
import type { OverdueWrites } from "./overdue-writes.ts";
import type { Semaphore } from "./semaphore.ts";

/** `seq` is the journal's length when the attempt began, and `before` its earlier deltas of this type, joined. */
export type LiveDelta = Delta & { run: string; seq: number; before: string };

/** What all the drivers of one runtime share. */
export type DriverContext = {
  store: Store;
  clock: Clock;
  random(): number;
  ids: Ids;
  executor: CheckedExecutor;
  secrets: Secrets;
  /** Takes what looks like a credential out of all that a model says. */
  outputFilter: TextFilter;
  agents: ReadonlyMap<string, AgentPlan>;
  manifestOf(agent: AgentPlan, context: ManifestContext): Manifest;
  slots: { tools: Semaphore; provider(name: string): Semaphore };
  onDelta(session: string, delta: LiveDelta): void;
  /** Set if there are observers. */
  observeDelta?(session: string, scope: string | undefined, run: Run, delta: Delta): void;
  overdueWrites: OverdueWrites;
  /** The tree of the run so far, read from the store. */
  treeOf(session: string, run: Run): Promise<RunNode | undefined>;
  /** The windows that vendors have stated, so that not every session must find them out. */
  windows: Map<string, number>;
  /** Whether interrupts get reminders for the application's hook. A runtime with no agents cannot tell if there is one, and assumes so. */
  reminds: boolean;
};
