/**
 * A place in the queue, which becomes a slot once it is `granted`. `release` gives up either, and is safe to call
 * twice.
 */
export type Ticket = { readonly granted: boolean; release(): void };

/** Limits how much work is done at once. Slots are granted in the order in which they were asked for. */
export class Semaphore {
  #free: number;
  readonly #queue = new Set<() => void>();

  constructor(size: number) {
    this.#free = size;
  }

  /** `onGranted` is called only if the ticket had to wait. The scope is that of the session which the work is for. */
  take(onGranted: () => void, _scope?: string): Ticket {
    let released = false;
    const grant = (): void => {
      ticket.granted = true;
      onGranted();
    };
    const ticket = {
      granted: this.#free > 0,
      release: (): void => {
        if (released) return;
        released = true;
        if (ticket.granted) this.#passOn();
        else this.#queue.delete(grant);
      },
    };
    if (ticket.granted) this.#free--;
    else this.#queue.add(grant);
    return ticket;
  }

  #passOn(): void {
    const [next] = this.#queue;
    if (!next) this.#free++;
    else {
      this.#queue.delete(next);
      next();
    }
  }
}
