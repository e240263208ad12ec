import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import { fenced } from "../errors.ts";
import { Flows } from "../flows/flows.ts";
import type { Draft } from "../journal/draft.ts";
import type { Journal } from "../journal/journal.ts";
import type { Manifest } from "../journal/manifest.ts";
import { hasWork } from "../machine/decide.ts";
import { findRun, type SessionState } from "../machine/state.ts";
import { descendantsOf } from "../machine/tree.ts";
import type { Alarm } from "./alarm.ts";
import type { DriverContext } from "./context.ts";
import type { Lease } from "./lease.ts";
import { afterClosing } from "./model-results.ts";
import { planTurn } from "./plan-turn.ts";
import { eventsFor } from "./results.ts";
import { TaskPool } from "./task-pool.ts";

/** `claims` are the runs that this driver may give a turn. */
export type Drive = { journal: Journal; lease: Lease; alarm: Alarm; claims: Set<string>; isClosing(): boolean };

/** With a store and tools that never wait, the loop would starve timers, signals and its own lease. */
const longestHoldMs = 20;

/**
 * The loop. Each turn stores the results that have come, records what is due, and only then starts it.
 * Returns once the session has nothing to do, the next run is not claimed here, or
 * the runtime is closing and no write is running.
 * Throws `fenced` if the lease is lost. Either way the lease is released and no task is left behind.
 */
export async function drive(
  context: DriverContext,
  { journal, lease, alarm, claims, isClosing }: Drive,
): Promise<void> {
  const { session } = journal;
  const { clock } = context;
  const pool = new TaskPool(context, session, alarm.ring);
  const flows = new Flows(context, session, alarm.ring);
  let manifests: ReadonlyMap<string, Manifest> = new Map();
  let heldSince = clock.now();
  try {
    await journal.refresh();
    await journal.commit(recover, lease.epoch);
    for (;;) {
      alarm.reset();
      if (lease.failure) throw lease.failure;
      const draining = isClosing();
      const { turn, results, hasEvents } = await journal.commit((draft) => {
        const results = pool.results();
        for (const finished of results) {
          const { runId } = finished.task.contextRef;
          // What only closing aborted has not failed: the next driver makes it again.
          const isPutOff = draining && finished.result.status === "cancelled" && !isOver(draft.state, runId);
          for (const event of isPutOff
            ? afterClosing(finished)
            : eventsFor(draft, finished, context, manifests.get(runId)))
            draft.add(event);
        }
        const turn = planTurn(draft, { context, pool, flows, session, manifests, draining, claims });
        return { turn, results, hasEvents: draft.entries.length > 0 };
      }, lease.epoch);

      manifests = turn.manifests;
      // With nothing to append, no store has said that these results are this driver's to drop.
      if (!hasEvents && results.length > 0) await lease.confirm();
      pool.forget(results);
      // A process that was frozen after storing a write's intent must not start it once another has taken over.
      if (turn.launches.size > 0) await lease.confirm();
      for (const launch of turn.launches.values()) pool.launch(launch, journal.state);
      pool.keepQueued(turn.queued);
      const { state } = journal;
      pool.abort((run) => draining || isOver(state, run));
      if (!draining) flows.follow(state, manifests);

      if (pool.isEmpty && turn.blocked) throw turn.blocked;
      if (pool.isEmpty && (draining || turn.yields)) break;
      if (!pool.isEmpty || hasWork(state)) await alarm.wait(turn.wakeAt);
      else if ((await lease.release(state.seq)) !== "moved") return;
      else await journal.refresh();

      if (clock.now() - heldSince > longestHoldMs) heldSince = await nextTurnOfLoop().then(() => clock.now());
    }
  } catch (error) {
    await pool.abandon();
    // A driver that was frozen past its lease can trip over what the next one has done, before any append tells it.
    throw (await lease.release().catch(() => {})) === "fenced" ? fenced(session) : error;
  } finally {
    flows.keep([]);
  }
  await lease.release();
}

/** Whether it is stopping, has paused or has gone. */
function isOver(state: SessionState, id: string): boolean {
  const run = findRun(state, id);
  return !run?.terms || run.phase === "finalizing";
}

/** A run that is active when the lease is taken was left by a driver that crashed or closed, and so were its children. */
function recover(draft: Draft): void {
  const root = findRun(draft.state, draft.state.active);
  for (const run of root ? [root, ...descendantsOf(draft.state, root)] : []) {
    if (run.model.running) draft.add({ type: "text.retracted", run: run.id });
    if (run.terms) draft.add({ type: "run.recovered", run: run.id });
  }
}
