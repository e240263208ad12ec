type Scope = string | undefined;
type Waiter = { scope: Scope; bytes: number; admit(): void };

/**
 * An amount of memory that scopes share. The last quarter goes only to scopes that hold little, so no scope can keep
 * another out.
 */
export class Room {
  readonly #capacity: number;
  readonly #held = new Map<Scope, number>();
  readonly #waiters = new Set<Waiter>();
  #used = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** Takes the bytes if they fit now. An empty room takes any amount, so that nothing is refused for ever. */
  tryTake(scope: Scope, bytes: number): boolean {
    const left = this.#capacity - this.#used - bytes;
    const fits = left >= Math.min(this.#capacity / 4, 2 * (this.#held.get(scope) ?? 0));
    if (!fits && this.#used > 0) return false;
    this.#add(scope, bytes);
    return true;
  }

  /** Takes the bytes once they fit. Resolves to false if they have not within `waitMs`. */
  async take(scope: Scope, bytes: number, waitMs: number): Promise<boolean> {
    if (this.tryTake(scope, bytes)) return true;
    return new Promise((resolve) => {
      const end = (isTaken: boolean): void => {
        clearTimeout(timer);
        this.#waiters.delete(waiter);
        resolve(isTaken);
      };
      const waiter = { scope, bytes, admit: () => end(true) };
      const timer = setTimeout(end, waitMs, false);
      this.#waiters.add(waiter);
    });
  }

  /** Gives bytes back. They go first to the waiting scopes that hold the least. */
  free(scope: Scope, bytes: number): void {
    if (bytes === 0) return;
    this.#add(scope, -bytes);
    const heldBy = (waiter: Waiter): number => this.#held.get(waiter.scope) ?? 0;
    for (const waiter of [...this.#waiters].sort((a, b) => heldBy(a) - heldBy(b)))
      if (this.tryTake(waiter.scope, waiter.bytes)) waiter.admit();
  }

  #add(scope: Scope, bytes: number): void {
    const held = (this.#held.get(scope) ?? 0) + bytes;
    this.#used += bytes;
    if (held > 0) this.#held.set(scope, held);
    else this.#held.delete(scope);
  }
}
