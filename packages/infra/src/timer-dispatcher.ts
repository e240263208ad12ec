import type { Dispatcher } from "@agent/contracts";

/**
 * A wake-up further off than this gets no timer, so that a run paused for days holds no memory. The runtime's periodic
 * sweep of the store finds it instead.
 */
const horizonMs = 60_000;

/** Wakes sessions in this process. Its timers never keep the process alive. */
export function timerDispatcher(): Dispatcher {
  const timers = new Map<string, NodeJS.Timeout>();
  let listener: ((session: string, scope?: string) => Promise<void>) | undefined;

  const wake = (session: string, at: number, scope?: string): void => {
    clearTimeout(timers.get(session));
    timers.delete(session);
    if (!listener || at > Date.now() + horizonMs) return;
    const fire = (): void => {
      timers.delete(session);
      // A timer can fire a moment before the wall clock reaches its time.
      if (Date.now() < at) wake(session, at, scope);
      else void listener?.(session, scope);
    };
    timers.set(session, setTimeout(fire, Math.max(0, at - Date.now())).unref());
  };

  return {
    wake,
    listen(onWake) {
      listener = onWake;
      return () => {
        listener = undefined;
        for (const timer of timers.values()) clearTimeout(timer);
        timers.clear();
      };
    },
  };
}
