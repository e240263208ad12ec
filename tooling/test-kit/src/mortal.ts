import { type Batch, BelayError, type Store } from "@agent/contracts";

type Life = { store: Store; isDead: boolean; died: Promise<void>; kill(): Promise<void> };

/** A driver waits for a store that is only failing, so this error says that the store is closed for good. */
const dead = (): BelayError => new BelayError("closed", "dead");

/**
 * One pretended process's view of a store. The process dies on `kill`, or around the append for which `diesAt` says when.
 * Its leases then run out at once, and every method of its view rejects with the message "dead".
 */
export function mortal(store: Store, diesAt?: (count: number, batch: Batch) => "before" | "after" | undefined): Life {
  const epochs = new Map<string, number>();
  let appends = 0;
  let announceDeath = (): void => {};
  const watched: Store = {
    ...store,
    async acquire(session, ttlMs) {
      const epoch = await store.acquire(session, ttlMs);
      if (epoch !== undefined) epochs.set(session, epoch);
      return epoch;
    },
    async append(session, batch) {
      const when = diesAt?.(++appends, batch);
      if (when === undefined) return store.append(session, batch);
      if (when === "after") await store.append(session, batch);
      await life.kill();
      throw dead();
    },
  };
  const methods = Object.entries(watched).map(([name, method]) => [
    name,
    (...args: unknown[]) => (life.isDead ? Promise.reject(dead()) : method(...args)),
  ]);
  const life: Life = {
    store: Object.fromEntries(methods),
    isDead: false,
    died: new Promise((resolve) => {
      announceDeath = resolve;
    }),
    async kill() {
      life.isDead = true;
      for (const [session, epoch] of epochs) await store.renew(session, epoch, 0);
      announceDeath();
    },
  };
  return life;
}
