import { type Batch, BelayError, type Store } from "@agent/contracts";

/** A process that the crash test pretends to start, and can kill. */
export type FakeProcess = {
  /** The store as this process sees it. Once the process is dead, every method rejects. */
  store: Store;
  isDead: boolean;
  died: Promise<void>;
  kill(): Promise<void>;
};

/** A driver waits for a store that is only failing, so this error says that the store is closed for good. */
const dead = (): BelayError => new BelayError("closed", "dead");

/**
 * Starts a simulated process on a store. It dies when `kill` is called, or before or after the append that `diesAt`
 * picks.
 */
export function mortal(
  store: Store,
  diesAt: (count: number, batch: Batch) => "before" | "after" | undefined = () => undefined,
): FakeProcess {
  const leases = new Map<string, number>();
  let appends = 0;
  let onDeath = (): void => {};
  const kill = async (): Promise<void> => {
    life.isDead = true;
    // Expire its leases now, so that the next process need not wait for them.
    for (const [session, epoch] of leases) await store.renew(session, epoch, 0);
    onDeath();
  };
  const view: Store = {
    ...store,
    async acquire(session, ttlMs) {
      const epoch = await store.acquire(session, ttlMs);
      if (epoch !== undefined) leases.set(session, epoch);
      return epoch;
    },
    async append(session, batch) {
      const when = diesAt(++appends, batch);
      if (!when) return store.append(session, batch);
      if (when === "after") await store.append(session, batch);
      await kill();
      throw dead();
    },
  };
  const guarded = Object.entries(view).map(([name, method]) => [
    name,
    (...args: unknown[]) => (life.isDead ? Promise.reject(dead()) : method(...args)),
  ]);
  const died = new Promise<void>((resolve) => {
    onDeath = resolve;
  });
  const life: FakeProcess = { store: Object.fromEntries(guarded), isDead: false, died, kill };
  return life;
}
