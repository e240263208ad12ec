/** A place in the queue, and then a slot. Releasing gives up either, and can be repeated. */
export type Ticket = { readonly granted: boolean; release(): void };

/** A limit on work at once, served in the order asked. */
export class Semaphore {
  #free: number;
  readonly #queue = new Set<() => void>();

  constructor(size: number) {
    this.#free = size;
  }

  /** `onGranted` is called only if the ticket had to wait. */
  take(onGranted: () => void): Ticket {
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
