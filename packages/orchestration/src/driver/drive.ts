import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { Manifest } from "../core/agent-plan.ts";
import { fenced } from "../core/errors.ts";
import { allRuns } from "../core/lookups.ts";
import type { SessionState } from "../core/state.ts";
import { afterOutage } from "../features/unknown-outcomes/heartbeats.ts";
import type { Draft } from "../journal/draft.ts";
import type { Journal } from "../journal/journal.ts";
import { takeover } from "../machine/consequences.ts";
import { hasWork } from "../machine/decide.ts";
import type { Alarm } from "./alarm.ts";
import type { AsyncContexts } from "./async-contexts.ts";
import type { DriverContext } from "./context.ts";
import type { DriverSlot } from "./driver-slot.ts";
import { Flows } from "./flows.ts";
import type { Lease } from "./lease.ts";
import { isDriven, planTick } from "./plan-tick.ts";
import { TaskPool } from "./task-pool.ts";
import { ToolListings } from "./tool-listings.ts";

/** What a driver is given for one session. `claims` are the ids of the top-level runs that it may give a turn. */
export type Drive = {
  journal: Journal;
  lease: Lease;
  slot: DriverSlot;
  alarm: Alarm;
  claims: Set<string>;
  asyncContexts: AsyncContexts;
  isClosing(): boolean;
};

/**
 * The longest that the loop runs without yielding. With a store and tools that never wait, it would otherwise starve
 * timers, signals and the renewal of its own lease.
 */
const longestHoldMs = 20;

/**
 * The loop. Each tick stores the results that have come, records what is due, and only then starts it.
 * `planTick` does the first two: it calls `decide`, and each event that it adds goes through `apply`.
 * Returns once the session has nothing to do, the next run is not claimed here, or the runtime is closing and no write
 * is running. Throws `fenced` if the lease is lost. Either way the lease is released and no task is left behind.
 * While the store is failing it starts nothing, keeps the results that come, and waits.
 */
export async function drive(
  context: DriverContext,
  { journal, lease, slot, alarm, claims, asyncContexts, isClosing }: Drive,
): Promise<void> {
  const [{ session }, { clock, outages }] = [journal, context];
  const refresh = (): Promise<void> => outages.outlast(session, () => journal.refresh());
  const commit = <T>(plan: (draft: Draft) => T): Promise<T> => {
    const pending = { plan, epoch: lease.epoch };
    return outages.outlast(session, (isRetry) => {
      lease.hadOutage ||= isRetry;
      return context.slots.atStore("ticks", journal.state.scope, () => journal.attempt(pending));
    });
  };
  const pool = new TaskPool(context, journal, asyncContexts, slot, alarm.ring);
  const flows = new Flows(context, session, asyncContexts, alarm.ring);
  const listings = new ToolListings(alarm.ring);
  let manifests: ReadonlyMap<string, Manifest> = new Map();
  let heldSince = clock.now();
  try {
    await refresh();
    await commit((draft) => draft.addAll(takeover(draft.state)));
    for (;;) {
      alarm.reset();
      if (lease.failure) throw lease.failure;
      const planner = {
        context,
        pool,
        flows,
        listings,
        session,
        manifests,
        claims,
        asyncContexts,
        draining: isClosing(),
      };
      const tick = await commit((draft) => {
        if (lease.hadOutage) draft.addAll(afterOutage(draft.state, draft.now));
        lease.hadOutage = false;
        planner.draining = isClosing();
        return planTick(draft, planner);
      });

      manifests = tick.manifests;
      // Results may be dropped, and tasks started, only while this driver still has the session. An append proves that
      // for the results. It does not for the tasks, since the process may have been frozen since it stored their
      // intent.
      if (!tick.hasEvents && tick.results.length > 0) await lease.confirm();
      pool.forget(tick.results);
      if (tick.launches.size > 0) await lease.confirm();
      const { state } = journal;
      for (const launch of tick.launches.values()) pool.launch(launch, state);
      pool.keepQueued(tick.queued);
      listings.keepWaiting(state);
      pool.abort((run) => planner.draining || !isDriven(state, run));
      if (!planner.draining) flows.follow(state, manifests);

      if (pool.isEmpty && tick.blocked) throw tick.blocked;
      if (pool.isEmpty && (planner.draining || tick.yields)) break;
      const isWaiting = pool.isEmpty && tick.queued.size === 0 && tick.wakeAt !== undefined && hasWork(state);
      if (isWaiting && !slot.isIdle && !isBetweenSteps(state, flows, clock.now())) slot.giveUp();
      if (!pool.isEmpty || hasWork(state)) await alarm.wait(tick.wakeAt);
      else if ((await lease.release(state.seq)) !== "moved") return;
      else await refresh();

      if (context.slots.isShared) await context.slots.paceTick(state.scope);
      else if (Math.abs(clock.now() - heldSince) > longestHoldMs)
        heldSince = await yieldToEventLoop().then(() => clock.now());
    }
  } catch (error) {
    slot.giveUp();
    await pool.abandon();
    // A driver that was frozen until its lease ran out can fail on what the next driver has stored, before any append
    // tells it that it is fenced. The release shows whether that is the real cause.
    throw (await lease.release().catch(() => {})) === "fenced" ? fenced(session) : error;
  } finally {
    flows.keep([]);
    listings.keepWaiting();
  }
  await lease.release();
}

/**
 * Whether a flow's function is running, and so is about to ask for its next step. Giving up the slot then would let
 * another session in between any two steps, until all that are queued had begun.
 */
function isBetweenSteps(state: SessionState, flows: Flows, now: number): boolean {
  return allRuns(state).some((run) => flows.of(run.id)?.status(run, now).type === "busy");
}
