import { type Scope, type SharedLimit, Shares } from "@agent/contracts/sharing";

/**
 * A place in the queue, which becomes a slot once it is `granted`. `release` gives up either, and is safe to call
 * twice.
 */
export type Ticket = { readonly granted: boolean; release(): void };

/** How many slots a scope holds, and how many more it waits for. */
export type ScopeUse = { scope: Scope; held: number; waiting: number };

/**
 * Limits how much work is done at once. A scope's slots are granted in the order in which it asked for them. A slot
 * that is freed goes to the waiting scope that holds the fewest, and scopes that hold equally many take turns.
 */
export class Semaphore {
  readonly #limitFor: (scope: Scope) => SharedLimit;
  readonly #shares = new Shares();
  /** The functions that grant each scope's waiting tickets. The scope whose turn is next comes first. */
  readonly #queues = new Map<Scope, Set<() => void>>();
  /** Those of them that go ahead of the rest of their scope. */
  readonly #returning = new Map<Scope, Set<() => void>>();
  #waiting = 0;

  /** `limit` is a number of slots that any scope may take all of, or gives the limit as it applies to a scope. */
  constructor(limit: number | ((scope: Scope) => SharedLimit)) {
    this.#limitFor = typeof limit === "number" ? () => ({ total: limit, own: Infinity, isShared: false }) : limit;
  }

  /** How many tickets are waiting. */
  get waiting(): number {
    return this.#waiting;
  }

  /**
   * `onGranted` is called only if the ticket had to wait. The scope is that of the session which the work is for.
   * Work that `isReturning` has had a slot before, and goes ahead of its scope's work that has yet to begin.
   */
  take(onGranted: () => void, scope?: string, isReturning = false): Ticket {
    let released = false;
    const grant = (): void => {
      ticket.granted = true;
      onGranted();
    };
    const ticket = {
      granted: !this.#queues.has(scope) && this.#hasRoom(scope),
      release: (): void => {
        if (released) return;
        released = true;
        if (ticket.granted) this.#passOn(scope);
        else this.#leaveQueue(scope, grant);
      },
    };
    if (ticket.granted) this.#shares.add(scope, 1);
    else {
      this.#queues.set(scope, (this.#queues.get(scope) ?? new Set<() => void>()).add(grant));
      if (isReturning) this.#returning.set(scope, (this.#returning.get(scope) ?? new Set<() => void>()).add(grant));
      this.#waiting++;
    }
    return ticket;
  }

  /** The scopes that hold a slot or wait for one. */
  use(): ScopeUse[] {
    return [...new Set([...this.#shares.byScope.keys(), ...this.#queues.keys()])].map((scope) => ({
      scope,
      held: this.#shares.heldBy(scope),
      waiting: this.#queues.get(scope)?.size ?? 0,
    }));
  }

  #hasRoom(scope: Scope): boolean {
    return this.#shares.hasRoom(scope, this.#limitFor(scope));
  }

  #passOn(from: Scope): void {
    this.#shares.add(from, -1);
    this.#moveToBack(from);
    for (let next = this.#next(); next; next = this.#next()) {
      const { scope, grant } = next;
      this.#leaveQueue(scope, grant);
      this.#moveToBack(scope);
      this.#shares.add(scope, 1);
      grant();
    }
  }

  /** The ticket to grant next, if any scope that waits has room. */
  #next(): { scope: Scope; grant: () => void } | undefined {
    let best: { scope: Scope; grant: () => void; held: number } | undefined;
    for (const [scope, queue] of this.#queues) {
      const [grant] = this.#returning.get(scope) ?? queue;
      const held = this.#shares.heldBy(scope);
      if (grant && held < (best?.held ?? Infinity) && this.#hasRoom(scope)) best = { scope, grant, held };
      // No scope has a better claim than one that holds nothing, so thousands of waiting scopes are never all looked at.
      if (held === 0) break;
    }
    return best;
  }

  #leaveQueue(scope: Scope, grant: () => void): void {
    const queue = this.#queues.get(scope);
    if (queue?.delete(grant)) this.#waiting--;
    if (queue?.size === 0) this.#queues.delete(scope);
    const returning = this.#returning.get(scope);
    if (returning?.delete(grant) && returning.size === 0) this.#returning.delete(scope);
  }

  #moveToBack(scope: Scope): void {
    const queue = this.#queues.get(scope);
    if (queue && this.#queues.delete(scope)) this.#queues.set(scope, queue);
  }
}
