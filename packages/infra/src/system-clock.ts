import { type Clock, longestTimerMs } from "@agent/contracts";

/** The machine's own time and timers. */
export const systemClock: Clock = {
  now: () => Date.now(),
  after(ms, callback, options) {
    const timer = setTimeout(callback, Math.min(Math.max(0, ms), longestTimerMs));
    if (options?.keepsAlive === false) timer.unref();
    return () => clearTimeout(timer);
  },
};
