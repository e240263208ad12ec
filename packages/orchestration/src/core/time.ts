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

let last = { ms: 0, text: "" };

/**
 * A time in ISO 8601. The last one is kept, because formatting costs more than the rest of a delta and many share a
 * millisecond.
 */
export function iso(ms: number): string {
  if (ms !== last.ms) last = { ms, text: new Date(ms).toISOString() };
  return last.text;
}

/** The `retryAt` of a public event, which is absent if there is to be no retry. */
export function publicRetry(at: number | undefined): { retryAt?: string } {
  return at === undefined ? {} : { retryAt: iso(at) };
}
