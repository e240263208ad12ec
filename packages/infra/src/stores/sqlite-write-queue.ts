import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { isBelayError } from "@agent/contracts";

/** Tries a write. It may block for `waitMs`, and throws `store_busy` if another process then still has the lock. */
type Attempt<T> = (waitMs: number) => T;

/** Most transactions end within this time, and blocking for it is cheaper than coming back later. */
const firstWaitMs = 5;
const pollEveryMs = 2;
/** How long the writes that have waited may hold the event loop. They are short, so they do not queue with long jobs. */
const longestBurstMs = 25;

/**
 * Runs a write at once if it can. If the database is busy, that write polls for the lock for up to `timeoutMs`, and
 * later ones wait behind it, so that the event loop is free and their order is kept.
 */
export class WriteQueue {
  readonly #timeoutMs: number;
  #last: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #burstEndsAt = 0;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  async run<T>(attempt: Attempt<T>): Promise<T> {
    if (this.#waiting === 0) {
      try {
        return attempt(firstWaitMs);
      } catch (error) {
        if (!isBusy(error)) throw error;
      }
    }
    const deadline = performance.now() + this.#timeoutMs;
    this.#waiting++;
    const result = this.#last.then(() => this.#poll(attempt, deadline)).finally(() => this.#waiting--);
    this.#last = result.catch(() => {});
    return result;
  }

  async ended(): Promise<void> {
    await this.#last;
  }

  async #poll<T>(attempt: Attempt<T>, deadline: number): Promise<T> {
    if (performance.now() > this.#burstEndsAt) await this.#rest(nextTurn());
    for (;;) {
      try {
        return attempt(0);
      } catch (error) {
        if (!isBusy(error) || performance.now() > deadline) throw error;
      }
      await this.#rest(sleep(pollEveryMs));
    }
  }

  async #rest(pause: Promise<void>): Promise<void> {
    await pause;
    this.#burstEndsAt = performance.now() + longestBurstMs;
  }
}

function isBusy(error: unknown): boolean {
  return isBelayError(error) && error.code === "store_busy";
}
