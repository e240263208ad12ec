type Scope = string | undefined;
type Waiter = { bytes: number; grant(): void };

/** This share of the limit goes only to scopes that hold nothing, so that a quiet scope need not wait for a busy one. */
const reserve = 1 / 4;

/**
 * Limits the bytes of attachments that tasks hold in memory at once. A scope's requests are granted in the order in
 * which it made them. Room goes to the waiting scope that holds the least, and scopes that hold equally much take turns.
 */
export class BytesInFlight {
  readonly #limit: () => number;
  readonly #held = new Map<Scope, number>();
  /** The scope whose turn is next comes first. */
  readonly #queues = new Map<Scope, Set<Waiter>>();
  #used = 0;

  constructor(limit: () => number) {
    this.#limit = limit;
  }

  /** Does the work once there is room for `bytes`. Rejects with the signal's reason if that is aborted before then. */
  async holding<T>(bytes: number, scope: Scope, signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    await this.#take(bytes, scope, signal);
    try {
      return await work();
    } finally {
      this.#add(scope, -bytes);
      this.#grantAll();
    }
  }

  #take(bytes: number, scope: Scope, signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = (): void => {
        this.#leave(scope, waiter);
        this.#grantAll();
        reject(signal?.reason);
      };
      const grant = (): void => {
        signal?.removeEventListener("abort", abort);
        resolve();
      };
      const waiter = { bytes, grant };
      signal?.addEventListener("abort", abort, { once: true });
      this.#queues.set(scope, (this.#queues.get(scope) ?? new Set<Waiter>()).add(waiter));
      this.#grantAll();
    });
  }

  /** No waiter is passed over for a smaller one, so small requests cannot keep a large one waiting for ever. */
  #grantAll(): void {
    for (let next = this.#next(); next && this.#hasRoom(next); next = this.#next()) {
      const { scope, waiter } = next;
      this.#leave(scope, waiter);
      const rest = this.#queues.get(scope);
      if (rest && this.#queues.delete(scope)) this.#queues.set(scope, rest);
      this.#add(scope, waiter.bytes);
      waiter.grant();
    }
  }

  #next(): { scope: Scope; waiter: Waiter; held: number } | undefined {
    let best: { scope: Scope; waiter: Waiter; held: number } | undefined;
    for (const [scope, [waiter]] of this.#queues) {
      const held = this.#held.get(scope) ?? 0;
      if (waiter && held < (best?.held ?? Infinity)) best = { scope, waiter, held };
      if (held === 0) break;
    }
    return best;
  }

  #hasRoom({ waiter, held }: { waiter: Waiter; held: number }): boolean {
    return this.#used === 0 || this.#used + waiter.bytes <= this.#limit() * (held === 0 ? 1 : 1 - reserve);
  }

  #add(scope: Scope, bytes: number): void {
    const held = (this.#held.get(scope) ?? 0) + bytes;
    this.#used += bytes;
    if (held > 0) this.#held.set(scope, held);
    else this.#held.delete(scope);
  }

  #leave(scope: Scope, waiter: Waiter): void {
    const queue = this.#queues.get(scope);
    queue?.delete(waiter);
    if (queue?.size === 0) this.#queues.delete(scope);
  }
}
