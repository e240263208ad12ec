import { setTimeout as sleep } from "node:timers/promises";
import { isBelayError, yieldIfDue } from "@agent/contracts";

/** Tries a write. It may block for `waitMs`, and throws `store_busy` if another process then still has the lock. */
type Attempt<T> = (waitMs: number) => T;

/** Most transactions end within this time, and blocking for it is cheaper than coming back later. */
const firstWaitMs = 5;
const pollEveryMs = 2;

/**
 * Makes a function that runs a write at once if it can. If the database is busy, that write polls for the lock for up
 * to `timeoutMs`, and later ones wait behind it, so that the event loop is free and their order is kept.
 */
export function writeQueue(timeoutMs: number): <T>(attempt: Attempt<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  let waiting = 0;

  return async (attempt) => {
    if (waiting === 0) {
      try {
        return attempt(firstWaitMs);
      } catch (error) {
        if (!isBusy(error)) throw error;
      }
    }
    const deadline = performance.now() + timeoutMs;
    waiting++;
    const result = last.then(() => poll(attempt, deadline)).finally(() => waiting--);
    last = result.catch(() => {});
    return result;
  };
}

async function poll<T>(attempt: Attempt<T>, deadline: number): Promise<T> {
  await yieldIfDue();
  for (;;) {
    try {
      return attempt(0);
    } catch (error) {
      if (!isBusy(error) || performance.now() > deadline) throw error;
    }
    await sleep(pollEveryMs);
  }
}

function isBusy(error: unknown): boolean {
  return isBelayError(error) && error.code === "store_busy";
}
