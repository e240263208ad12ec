import { BelayError, type Clock } from "@agent/contracts";
import { every } from "../core/time.ts";
import { isCommitUnknown, isOutage } from "../journal/store-failure.ts";

/** The wait after a failure doubles from the first of these to the second. */
const [firstRetryMs, longestRetryMs] = [50, 1000];

/** How long those who wait for a run are left waiting through an outage, before they are given its error. */
const tellWaitersAfterMs = 10_000;

const logEveryMs = 30_000;

/** How long a closing engine waits for one answer from its store, which may itself be retrying for much longer. */
const closingMs = 5000;

type Listener = {
  /** Called for the first failure, and then at most twice a minute however many sessions there are. */
  log(session: string, error: BelayError): void;
  /** Called at intervals for each session that an outage is holding up. */
  tellWaiters(session: string, error: BelayError): void;
};

/**
 * Lets the drivers of one engine wait for a store that is failing, so that they keep the results which they hold.
 * They wait for as long as it takes, or until the engine closes.
 */
export class StoreOutages {
  readonly #clock: Clock;
  readonly #listener: Listener;
  /** What each wait that is going on does when the engine begins to close. */
  readonly #onClose = new Set<() => void>();
  #loggedAt = -Infinity;
  #isClosing = false;

  constructor(clock: Clock, listener: Listener) {
    this.#clock = clock;
    this.#listener = listener;
  }

  get isClosing(): boolean {
    return this.#isClosing;
  }

  /** Logs a failure that its caller will deal with, unless one has been logged lately. */
  note(session: string, error: BelayError): void {
    const now = this.#clock.now();
    if (Math.abs(now - this.#loggedAt) < logEveryMs) return;
    this.#loggedAt = now;
    this.#listener.log(session, error);
  }

  /**
   * Calls `attempt` until it succeeds, or fails with an error that is not an outage. Once the engine is closing, there
   * is one more try at the most. `attempt` is told whether an earlier try has failed.
   */
  outlast<T>(session: string, attempt: (isRetry: boolean) => Promise<T>): Promise<T> {
    return this.bounded(attempt(false)).catch((error) => this.#retry(session, () => attempt(true), error));
  }

  /** Settles as `work` does, but rejects with `store_unreachable` if that would hold up a closing engine for long. */
  bounded<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      let cancel: (() => void) | undefined;
      const limit = (): void => {
        cancel = this.#clock.after(closingMs, () => reject(noAnswer()));
      };
      const forget = (): void => {
        this.#onClose.delete(limit);
        cancel?.();
      };
      if (this.#isClosing) limit();
      else this.#onClose.add(limit);
      work.then(resolve, reject);
      work.then(forget, forget);
    });
  }

  close(): void {
    this.#isClosing = true;
    for (const react of this.#onClose) react();
    this.#onClose.clear();
  }

  async #retry<T>(session: string, attempt: () => Promise<T>, firstError: unknown): Promise<T> {
    let failure = this.#worthRetrying(session, firstError);
    const stopTelling = every(this.#clock, tellWaitersAfterMs, () => this.#listener.tellWaiters(session, failure));
    try {
      for (let ms = firstRetryMs; ; ms = Math.min(2 * ms, longestRetryMs)) {
        await this.#pause(ms);
        try {
          return await this.bounded(attempt());
        } catch (error) {
          failure = this.#worthRetrying(session, error);
        }
      }
    } finally {
      stopTelling();
    }
  }

  /** Returns the store's own error if there is to be another try, and otherwise throws it. */
  #worthRetrying(session: string, error: unknown): BelayError {
    // `commit_unknown` is for the caller of a command. Given to a run's waiters, it would put the run itself in doubt.
    const failure = isCommitUnknown(error) ? error.cause : error;
    if (!isOutage(failure) || this.#isClosing) throw failure;
    this.note(session, failure);
    return failure;
  }

  #pause(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const end = (): void => {
        this.#onClose.delete(end);
        cancel();
        resolve();
      };
      const cancel = this.#clock.after(ms, end);
      this.#onClose.add(end);
    });
  }
}

function noAnswer(): BelayError {
  const message = "The store did not answer while the runtime was closing. Check it, then resume the unfinished runs.";
  return new BelayError("store_unreachable", message);
}
