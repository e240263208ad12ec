import { withDeadline } from "@agent/infra";

type Closable = { close(): Promise<void> };

/** A resource that is not closed until `release` has been called, once. */
export type Lease<Resource> = { resource: Resource; release(): void };

type Entry<Resource> = { opening: Promise<Resource>; aborter: AbortController; users: number; timer?: NodeJS.Timeout };
type Waiter = { key: string; scope: string | undefined; tryAgain(): void };

/**
 * Open resources by key, no more than `max` at once. To make room, it closes the one that has been unused for longest.
 * While all are in use, callers wait, and the scope that uses the fewest goes first.
 */
export class Pool<Resource extends Closable> {
  readonly #max: number;
  readonly #idleMs: number;
  /** The longest unused first. */
  readonly #entries = new Map<string, Entry<Resource>>();
  /** Those that have been dropped, and count against `max` until they have closed. */
  readonly #closing = new Set<Promise<void>>();
  readonly #waiters = new Set<Waiter>();
  readonly #leasesByScope = new Map<string | undefined, number>();
  #isClosed = false;

  constructor({ max, idleMs }: { max: number; idleMs: number }) {
    this.#max = max;
    this.#idleMs = idleMs;
  }

  /** Leases the resource of this key. `open` makes it if need be, and its signal aborts if nobody wants it any more. */
  async lease(
    key: string,
    open: (signal: AbortSignal) => Promise<Resource>,
    { scope, signal }: { scope?: string; signal: AbortSignal },
  ): Promise<Lease<Resource>> {
    const entry = await this.#waitFor(() => this.#take(key, open, scope), { key, scope }, signal);
    const release = (): void => this.#release(key, entry, scope);
    const opened = await withDeadline(Infinity, signal, () => entry.opening);
    if (opened.status === "returned") return { resource: opened.value, release };
    if (opened.status === "threw" || entry.users === 1) this.#drop(key, entry);
    release();
    throw opened.status === "threw" ? opened.error : signal.reason;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const [key, entry] of this.#entries) this.#drop(key, entry);
    this.#serveWaiters();
    await Promise.all(this.#closing);
  }

  #waitFor<Taken>(
    take: () => Taken | undefined,
    wanted: Omit<Waiter, "tryAgain">,
    signal: AbortSignal,
  ): Promise<Taken> {
    return new Promise((resolve, reject) => {
      const tryAgain = (): void => {
        const isOver = signal.aborted || this.#isClosed;
        const taken = isOver ? undefined : take();
        if (!taken && !isOver) return;
        this.#waiters.delete(waiter);
        signal.removeEventListener("abort", tryAgain);
        if (taken) resolve(taken);
        else reject(signal.reason ?? new Error("it has been closed"));
      };
      const waiter = { ...wanted, tryAgain };
      this.#waiters.add(waiter);
      signal.addEventListener("abort", tryAgain);
      tryAgain();
    });
  }

  #take(
    key: string,
    open: (signal: AbortSignal) => Promise<Resource>,
    scope: string | undefined,
  ): Entry<Resource> | undefined {
    const entry = this.#entries.get(key) ?? this.#add(key, open);
    if (!entry) return undefined;
    clearTimeout(entry.timer);
    entry.users++;
    this.#count(scope, 1);
    return entry;
  }

  #add(key: string, open: (signal: AbortSignal) => Promise<Resource>): Entry<Resource> | undefined {
    if (this.#entries.size + this.#closing.size < this.#max) {
      const aborter = new AbortController();
      const entry = { opening: open(aborter.signal), aborter, users: 0 };
      this.#entries.set(key, entry);
      return entry;
    }
    // Each key that is waited for needs one to close, and no more.
    const unused = [...this.#entries].find(([, { users }]) => users === 0);
    if (unused && this.#closing.size < new Set([...this.#waiters].map(({ key }) => key)).size) this.#drop(...unused);
    return undefined;
  }

  #release(key: string, entry: Entry<Resource>, scope: string | undefined): void {
    this.#count(scope, -1);
    if (--entry.users > 0 || this.#entries.get(key) !== entry) return;
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    entry.timer = setTimeout(() => this.#drop(key, entry), this.#idleMs).unref();
    this.#serveWaiters();
  }

  #drop(key: string, entry: Entry<Resource>): void {
    if (this.#entries.get(key) !== entry) return;
    this.#entries.delete(key);
    clearTimeout(entry.timer);
    entry.aborter.abort();
    const closing = entry.opening
      .then((resource) => resource.close())
      .catch(() => {})
      .then(() => {
        this.#closing.delete(closing);
        this.#serveWaiters();
      });
    this.#closing.add(closing);
  }

  #serveWaiters(): void {
    const leasesOf = ({ scope }: Waiter): number => this.#leasesByScope.get(scope) ?? 0;
    for (const waiter of [...this.#waiters].sort((a, b) => leasesOf(a) - leasesOf(b))) waiter.tryAgain();
  }

  #count(scope: string | undefined, change: number): void {
    const leases = (this.#leasesByScope.get(scope) ?? 0) + change;
    if (leases > 0) this.#leasesByScope.set(scope, leases);
    else this.#leasesByScope.delete(scope);
  }
}
