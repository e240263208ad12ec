import type { Clock } from "@agent/contracts";

export function sleep(clock: Clock, ms: number): Promise<void> {
  return new Promise((resolve) => void clock.after(ms, resolve));
}

/** Calls `callback` every `ms`, until the function that it returns is called. */
export function every(clock: Clock, ms: number, callback: () => void): () => void {
  const tick = (): void => {
    cancel = clock.after(ms, tick);
    callback();
  };
  let cancel = clock.after(ms, tick);
  return () => cancel();
}

/** Waits for `work`, but for no longer than `ms`. */
export function waitAtMost(clock: Clock, ms: number, work: Promise<unknown>): Promise<unknown> {
  return new Promise((resolve) => void work.then(resolve, resolve).then(clock.after(ms, () => resolve(undefined))));
}
