import { BelayError } from "@agent/contracts";

const recountMs = 1_000;

/**
 * Keeps the number of queued and running runs under a limit. It counts them in the store at most once a second, and
 * always before it refuses a run.
 */
export class QueueLimit {
  readonly #count: () => Promise<number>;
  /** The last count, plus the runs admitted since. It is too low only if other processes have added runs. */
  #estimate = 0;
  #countedAt = 0;
  #counting: Promise<void> | undefined;
  #starting = 0;

  constructor(count: () => Promise<number>) {
    this.#count = count;
  }

  async admit<T>(limit: number, start: () => Promise<T>): Promise<T> {
    if (this.#counting || this.#estimate >= limit || Date.now() - this.#countedAt > recountMs) {
      this.#counting ??= this.#recount().finally(() => {
        this.#counting = undefined;
      });
      await this.#counting;
    }
    if (this.#estimate >= limit)
      throw new BelayError(
        "queue_full",
        `${limit} runs are waiting or running. Try again soon, or raise server.limits.queue.`,
      );
    this.#estimate++;
    this.#starting++;
    try {
      return await start();
    } finally {
      this.#starting--;
    }
  }

  async #recount(): Promise<void> {
    const unstored = this.#starting;
    this.#estimate = unstored + (await this.#count());
    this.#countedAt = Date.now();
  }
}
