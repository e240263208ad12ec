import { type DueSession, messageOf } from "@agent/contracts";
import type { EngineContext } from "./context.ts";
import { deleteNote, isNote } from "./notes.ts";
import type { Sessions } from "./sessions.ts";

/**
 * With a queue, the sweep is only a safety net. It leaves a session to the queue for `leftToQueueMs` after it falls
 * due, and wakes no more than `besideQueue` sessions at once while the process is busy.
 */
const [leftToQueueMs, besideQueue] = [1_000, 4];

/**
 * Finds the sessions that are overdue and have no driver: after a crash, a lost wake-up or a distant deadline.
 * It also deletes old notes. Its timer never keeps the process alive. Returns the function that stops it.
 */
export function startSweeping(context: EngineContext, sessions: Sessions, everyMs: number): () => void {
  const { store, clock, report, mostSessions: mostAtOnce, handsOver: hasQueue } = context;
  const waking = new Map<string, Promise<void>>();
  /**
   * The sessions that this process cannot drive, each with its journal's length when that was found. Such a session is
   * not loaded again until its journal has grown.
   */
  const foreign = new Map<string, number>();
  let cancel: (() => void) | undefined;
  let isStopped = false;

  const wake = ({ session, seq }: DueSession): void => {
    if (waking.has(session) || foreign.get(session) === seq) return;
    const work = isNote(session) ? deleteNote(context, session, seq) : sessions.wake(session);
    const woken = work.then((result) => {
      waking.delete(session);
      if (result === "foreign") foreign.set(session, seq);
    });
    waking.set(session, woken);
  };

  const isFull = (): boolean =>
    waking.size >= mostAtOnce || (hasQueue && waking.size >= besideQueue && sessions.size >= mostAtOnce);

  const sweep = async (): Promise<void> => {
    const until = clock.now() - (hasQueue ? leftToQueueMs : 0);
    const gone = new Set(foreign.keys());
    for (let after: DueSession | undefined, isLast = false; !isLast && !isStopped; ) {
      const due = await store.due({ until, after, limit: 100 });
      for (const one of due) {
        while (isFull()) await Promise.race(waking.values());
        if (isStopped) return;
        gone.delete(one.session);
        wake(one);
      }
      after = due.at(-1);
      isLast = due.length < 100;
    }
    for (const session of gone) foreign.delete(session);
  };

  const schedule = (): void => {
    if (isStopped) return;
    const run = (): Promise<void> =>
      sweep()
        .catch((error) => report("the sweep failed", { error: messageOf(error) }))
        .then(schedule);
    cancel = clock.after(everyMs, () => void run(), { keepsAlive: false });
  };
  schedule();
  return () => {
    isStopped = true;
    cancel?.();
  };
}
