import type { Batch, Store } from "@agent/contracts";

export type Life = {
  /** What the process sees. Once it is dead, every method rejects. */
  store: Store;
  isDead: boolean;
  died: Promise<void>;
  kill(): Promise<void>;
};

/** One pretended process's view of a store. It dies when told to, or around the append for which `diesAt` says when. */
export function mortal(
  store: Store,
  diesAt: (count: number, batch: Batch) => "before" | "after" | undefined = () => undefined,
): Life {
  const leases = new Map<string, number>();
  let appends = 0;
  let onDeath = (): void => {};
  const kill = async (): Promise<void> => {
    life.isDead = true;
    // As if the leases had run out.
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
      throw new Error("dead");
    },
  };
  const guarded = Object.entries(view).map(([name, method]) => [
    name,
    (...args: unknown[]) => (life.isDead ? Promise.reject(new Error("dead")) : method(...args)),
  ]);
  const died = new Promise<void>((resolve) => {
    onDeath = resolve;
  });
  const life: Life = { store: Object.fromEntries(guarded), isDead: false, died, kill };
  return life;
}
