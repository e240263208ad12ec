import type { Delta, RunNode, Store, TextFilter } from "@agent/contracts";
import type { AgentPlan } from "../core/agent-plan.ts";
import type { Run } from "../core/state.ts";
import type { DraftContext } from "../journal/draft.ts";
import type { AsyncContext } from "./async-contexts.ts";
import type { CheckedExecutor } from "./checked-executor.ts";
import type { ManifestSource } from "./manifests.ts";
import type { OverdueWrites } from "./overdue-writes.ts";
import type { Slots } from "./slots.ts";
import type { StoreOutages } from "./store-outages.ts";

/**
 * A delta with its place. `seq` is the journal's length when the attempt began, and `before` is the attempt's earlier
 * text of this type.
 */
export type LiveDelta = Delta & { run: string; seq: number; before: string };

/** The ports that an engine is given, and passes on to its drivers unchanged. */
export type Ports = DraftContext & {
  /** The agents and flows, by name. */
  agents: ReadonlyMap<string, AgentPlan>;
  store: Store;
  /** Removes anything that looks like a credential from all that a model says. */
  outputFilter: TextFilter;
};

/** What all the drivers of one engine share. */
export type DriverContext = Ports & {
  executor: CheckedExecutor;
  manifestOf: ManifestSource;
  slots: Slots;
  onDelta(session: string, delta: LiveDelta): void;
  /** Set if there are observers. */
  observeDelta?(session: string, scope: string | undefined, run: Run, delta: Delta, inContext: AsyncContext): void;
  overdueWrites: OverdueWrites;
  outages: StoreOutages;
  /** The tree of the run so far, read from the store. */
  treeOf(session: string, run: Run): Promise<RunNode | undefined>;
  /**
   * The context windows that vendors have stated in their errors, so that other sessions need not overflow to learn
   * them.
   */
  windows: Map<string, number>;
  /**
   * Whether interrupts get reminders for the application's hook. A runtime with no agents cannot tell if there is one,
   * and assumes so.
   */
  reminds: boolean;
};
