import type { Cluster, Logger, Store } from "@agent/contracts";
import { timerDispatcher } from "@agent/infra";
import type { EngineOptions } from "@agent/orchestration";
import type { RuntimeOptions } from "../options/runtime-options.ts";

export type Membership = Pick<EngineOptions, "dispatcher" | "role" | "relay">;

/** How this process shares work and news with the others on its store. `own` is given what must be closed. */
export async function wireCluster(
  { worker = true, sweepMs, dispatcher }: RuntimeOptions,
  { store, sessions, logger }: { store: Store & { cluster?: Cluster }; sessions: number; logger?: Logger },
  own: <T extends { close(): unknown }>(resource: T) => T,
): Promise<Membership> {
  const { cluster } = store;
  const relay = cluster && own(await cluster.relay());
  // One that does not sweep acts only on what it is asked about, as a command does.
  const role = !worker ? "front" : cluster && sweepMs !== false ? "worker" : "own";
  if (dispatcher || !cluster || role === "own") return { dispatcher: dispatcher ?? timerDispatcher(), role, relay };
  const onError = (error: string): void =>
    logger?.warn({ layer: "infrastructure", component: "queue", error }, "the queue failed");
  return { dispatcher: own(await cluster.queue({ concurrency: worker ? sessions : 0, onError })), role, relay };
}
