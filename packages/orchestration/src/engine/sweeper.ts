import { type DueSession, messageOf, yieldIfDue } from "@agent/contracts";
import type { EngineContext } from "./context.ts";
import { deleteNote, isJob, isNote } from "./notes.ts";
import type { Waker } from "./waker.ts";

/**
 * With a queue, the sweep is only a safety net. It leaves a session to the queue for `leftToQueueMs` after it falls
 * due, and wakes no more than `besideQueue` of a scope's sessions at once while the queue keeps the process busy.
 */
const [leftToQueueMs, besideQueue] = [1_000, 4];
const pageSize = 100;
/**
 * The rest after a page of sessions that all wait in this process already. Their scope has a backlog, so it loses nothing
 * by a slow sweep, and a quick one would read thousands of rows each second.
 */
const backlogRestMs = 200;

/**
 * The sweep of one scope. `waking` holds its wake-ups that have not ended. `foreign` holds the sessions that this
 * process cannot drive, each with its journal's length when that was found. Such a session is not loaded again until
 * its journal has grown.
 */
type Lane = { isSweeping: boolean; waking: Map<string, Promise<void>>; foreign: Map<string, number> };

/** Null is the lane of the sessions that have no scope. A store that cannot list by scope has one lane, undefined. */
type LaneScope = string | null | undefined;

/**
 * Finds the sessions that are overdue and have no driver: after a crash, a lost wake-up or a distant deadline. Each
 * scope is swept by itself, so one scope's backlog does not hold up the others. It also deletes old notes, and gives
 * `finishJob` those that stand for unfinished work. Its timer never keeps the process alive. Returns the function that
 * stops it.
 */
export function startSweeping(
  context: EngineContext,
  waker: Waker,
  everyMs: number,
  finishJob: (note: string) => Promise<void>,
): () => void {
  const { store, clock, report, slots, mostSessions, handsOver: hasQueue } = context;
  const lanes = new Map<LaneScope, Lane>();
  let cancel: (() => void) | undefined;
  let isStopped = false;
  const onError = (error: unknown): void => report("the sweep failed", { error: messageOf(error) });

  const rest = (): Promise<void> =>
    new Promise((resolve) => void clock.after(backlogRestMs, resolve, { keepsAlive: false }));

  const isFull = ({ waking }: Lane): boolean =>
    waking.size >= mostSessions || (hasQueue && waking.size >= besideQueue && waker.dispatched >= mostSessions / 2);

  /** Resolves once the session's turn has come. */
  const wake = async (lane: Lane, { session, scope, seq }: DueSession): Promise<void> => {
    const work: { begun?: Promise<void>; ended: Promise<unknown> } | undefined = isNote(session)
      ? { ended: isJob(session) ? finishJob(session) : deleteNote(context, session, seq) }
      : waker.wake(session, scope);
    if (!work) return;
    const ended = work.ended.then((result) => {
      lane.waking.delete(session);
      if (result === "foreign") lane.foreign.set(session, seq);
    });
    lane.waking.set(session, ended);
    await work.begun;
  };

  const sweepLane = async (
    lane: Lane,
    firstPage: DueSession[],
    query: { until: number; scope: LaneScope },
  ): Promise<void> => {
    const gone = new Set(lane.foreign.keys());
    for (let due = firstPage; ; due = await store.due({ ...query, after: due.at(-1), limit: pageSize })) {
      const isBacklog = query.scope !== undefined && due.every(({ session }) => waker.isSeenTo(session));
      for (const one of due) {
        gone.delete(one.session);
        if (lane.waking.has(one.session) || lane.foreign.get(one.session) === one.seq) continue;
        while (isFull(lane)) await Promise.race(lane.waking.values());
        if (!isStopped) await wake(lane, one);
      }
      if (due.length < pageSize) break;
      await (isBacklog ? rest() : yieldIfDue());
      if (isStopped) return;
    }
    for (const session of gone) lane.foreign.delete(session);
  };

  /** Sets going the lane of each scope that has something due, and does not wait for them. */
  const sweep = async (): Promise<void> => {
    const until = clock.now() - (hasQueue ? leftToQueueMs : 0);
    const scopes = new Set<LaneScope>((await store.dueScopes?.(until)) ?? [undefined]);
    for (const [scope, { isSweeping, waking }] of lanes)
      if (!scopes.has(scope) && !isSweeping && waking.size === 0) lanes.delete(scope);
    // A scope that is still waiting for its first driver gains nothing from more wake-ups, and there may be thousands.
    for (const { scope, held } of slots.sessions.use()) if (held === 0 && scope !== undefined) scopes.delete(scope);

    for (const scope of scopes) {
      const lane = lanes.get(scope) ?? { isSweeping: false, waking: new Map(), foreign: new Map() };
      if (isStopped || lane.isSweeping) continue;
      const firstPage = await store.due({ until, scope, limit: pageSize });
      lanes.set(scope, lane);
      lane.isSweeping = true;
      void sweepLane(lane, firstPage, { until, scope })
        .catch(onError)
        .then(() => {
          lane.isSweeping = false;
        });
      await yieldIfDue();
    }
  };

  const schedule = (): void => {
    if (!isStopped)
      cancel = clock.after(everyMs, () => void sweep().catch(onError).then(schedule), { keepsAlive: false });
  };
  schedule();
  return () => {
    isStopped = true;
    cancel?.();
  };
}
