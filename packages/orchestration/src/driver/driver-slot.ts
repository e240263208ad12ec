import type { Semaphore, Ticket } from "./semaphore.ts";

/**
 * One driver's hold on the slots that limit how many sessions are at work. A driver needs its slot only to run tasks.
 * While it waits it has none, and can still record a deadline or a cancellation.
 */
export class DriverSlot {
  readonly #ask: () => Ticket;
  readonly #onIdle: () => void;
  #ticket: Ticket | undefined;
  #hasWaited = false;

  /** `onGranted` is called when a slot that had to be waited for has come, and `onIdle` whenever one is given up. */
  constructor(slots: Semaphore, scope: string | undefined, on: { onGranted(): void; onIdle(): void }) {
    this.#ask = () => slots.take(on.onGranted, scope, this.#hasWaited);
    this.#onIdle = on.onIdle;
  }

  /** Whether the driver neither has a slot nor wants one. */
  get isIdle(): boolean {
    return this.#ticket === undefined;
  }

  /** Whether the driver has its slot. If not, it joins the queue for one. */
  take(): boolean {
    this.#ticket ??= this.#ask();
    return this.#ticket.granted;
  }

  /** Gives up the slot, or the place in the queue for one. */
  giveUp(): void {
    this.#ticket?.release();
    this.#ticket = undefined;
    this.#hasWaited = true;
    this.#onIdle();
  }
}
