import { setTimeout as sleep } from "node:timers/promises";

/** Runs one slice of a long job, when its turn comes. */
export type Paced = <T>(slice: () => T | Promise<T>) => Promise<T>;

/** Quick slices add up to `minRestMs` before a rest. One that took over `maxRestMs` was mostly waiting for others. */
const [minRestMs, maxRestMs] = [5, 100];

/**
 * Runs slices one at a time, and rests for as long as they took. So all long jobs together hold the event loop and the
 * write lock for about half of the time. A turn of the loop would not be rest enough, because other processes poll for
 * the lock.
 */
export function pacing(): Paced {
  let last: Promise<unknown> = Promise.resolve();
  let workedMs = 0;
  let endedAt = 0;

  async function inTurn<T>(slice: () => T | Promise<T>): Promise<T> {
    if (workedMs >= minRestMs) {
      const restMs = endedAt + Math.min(workedMs, maxRestMs) - performance.now();
      await sleep(Math.max(restMs, 0));
      workedMs = 0;
    }
    const startedAt = performance.now();
    try {
      return await slice();
    } finally {
      endedAt = performance.now();
      workedMs += endedAt - startedAt;
    }
  }

  return (slice) => {
    const result = last.then(() => inTurn(slice));
    last = result.catch(() => {});
    return result;
  };
}
