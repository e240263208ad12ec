import { type DueSession, longestTimerMs, messageOf, type Store } from "@agent/contracts";
import type { Report } from "./report.ts";
import type { Sessions } from "./sessions.ts";

export type SweepOptions = { store: Store; sessions: Sessions; everyMs: number; mostAtOnce: number; report: Report };

/**
 * Finds the sessions that are overdue and have no driver: after a crash, a lost wake-up or a distant deadline.
 * Its timer never keeps the process alive. Returns the function that stops it.
 */
export function startSweeping({ store, sessions, everyMs, mostAtOnce, report }: SweepOptions): () => void {
  const waking = new Map<string, Promise<void>>();
  /** Sessions that are not for this process, by their length then, so that they are not folded at every sweep. */
  const foreign = new Map<string, number>();
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;

  const wake = ({ session, seq }: DueSession): void => {
    if (waking.has(session) || foreign.get(session) === seq) return;
    const woken = sessions.wake(session).then((result) => {
      waking.delete(session);
      if (result === "foreign") foreign.set(session, seq);
    });
    waking.set(session, woken);
  };

  const sweep = async (): Promise<void> => {
    const until = Date.now();
    const gone = new Set(foreign.keys());
    for (let after: DueSession | undefined, isLast = false; !isLast && !isStopped; ) {
      const due = await store.due({ until, after, limit: 100 });
      for (const one of due) {
        while (waking.size >= mostAtOnce) await Promise.race(waking.values());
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
    timer = setTimeout(run, Math.min(everyMs, longestTimerMs)).unref();
  };
  schedule();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}
