import type { Clock, Delta, Executor, Ids, Secrets, Store, TextFilter } from "@agent/contracts";
import type { AgentPlan, Manifest, ManifestContext } from "../journal/manifest.ts";
import type { Run } from "../machine/state.ts";
import type { Semaphore } from "./semaphore.ts";
import type { Stragglers } from "./stragglers.ts";

/** `seq` is the journal's length when the attempt began, and `before` its earlier deltas of this type, joined. */
export type LiveDelta = Delta & { run: string; seq: number; before: string };

/** What all the drivers of one runtime share. */
export type DriverContext = {
  store: Store;
  clock: Clock;
  random(): number;
  ids: Ids;
  /** Never rejects. */
  executor: Executor;
  secrets: Secrets;
  /** Takes what looks like a credential out of all that a model says. */
  outputFilter: TextFilter;
  agents: ReadonlyMap<string, AgentPlan>;
  manifestOf(agent: AgentPlan, context: ManifestContext): Manifest;
  slots: { tools: Semaphore; provider(name: string): Semaphore };
  onDelta(session: string, delta: LiveDelta): void;
  /** Set if there are observers. */
  observeDelta?(session: string, scope: string | undefined, run: Run, delta: Delta): void;
  stragglers: Stragglers;
  /** The windows that vendors have stated, so that not every session must find them out. */
  windows: Map<string, number>;
  /** Whether the application may have a hook for interrupts. A runtime with no agents cannot tell, and leaves a reminder. */
  announces: boolean;
};
