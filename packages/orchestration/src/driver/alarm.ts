import type { Clock } from "@agent/contracts";

/** What a loop sleeps on. A ring that comes while the loop is busy is kept for its next wait. */
export class Alarm {
  readonly #clock: Clock;
  #rung = false;
  #wake: (() => void) | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  readonly ring = (): void => {
    this.#rung = true;
    this.#wake?.();
  };

  /** Forgets earlier rings. Call it just before looking at whatever they announce. */
  reset(): void {
    this.#rung = false;
  }

  /** Resolves at the next ring, or at `until` in Unix milliseconds. */
  async wait(until?: number): Promise<void> {
    if (this.#rung || (until !== undefined && until <= this.#clock.now())) return;
    // A timer may fire before a distant `until`. That is harmless, since the loop then looks and waits again.
    const cancel = until === undefined ? undefined : this.#clock.after(until - this.#clock.now(), this.ring);
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
    });
    this.#wake = undefined;
    cancel?.();
  }
}
