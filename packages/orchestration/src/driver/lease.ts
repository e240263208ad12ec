import type { Clock, Store } from "@agent/contracts";
import { fenced } from "../core/errors.ts";
import { every } from "../core/time.ts";
import type { Journal } from "../journal/journal.ts";
import { isOutage, storeFailure, throwStoreFailure } from "../journal/store-failure.ts";
import type { StoreOutages } from "./store-outages.ts";

/** How long a dead driver keeps its session. With the followers' polling, this bounds takeover at under 5 seconds. */
const ttlMs = 3000;
const renewEveryMs = 500;

/**
 * The right to drive a session. Each append carries the `epoch`, so the store can refuse a driver that has lost the
 * lease.
 */
export type Lease = {
  readonly epoch: number;
  /** Set once the lease is lost, or its journal cannot be read. An outage of the store does not set it. */
  readonly failure?: unknown;
  /** Set when the store fails while the lease is being taken or held. The driver clears it. */
  hadOutage: boolean;
  /** Throws `fenced` if the lease was lost while this process was too slow, or unable, to renew it. It waits out an outage. */
  confirm(): Promise<void> | undefined;
  /**
   * Gives up the lease. With a `seq`, it keeps the lease and returns `moved` if the journal has grown past that length.
   * If the store is failing, the lease is left to run out.
   */
  release(seq?: number): ReturnType<Store["release"]>;
};

/**
 * Takes the session's lease and keeps renewing it. Returns undefined if another process has it. Each renewal also reads
 * what other processes have appended, such as a cancellation.
 */
export async function acquireLease(
  { store, clock, outages }: { store: Store; clock: Clock; outages: StoreOutages },
  journal: Journal,
  onFailure: () => void,
): Promise<Lease | undefined> {
  const { session } = journal;
  let heldSince = 0;
  let hadOutage = false;
  const epoch = await outages.outlast(session, (isRetry) => {
    [heldSince, hadOutage] = [clock.now(), isRetry];
    return store.acquire(session, ttlMs).catch(throwStoreFailure);
  });
  if (epoch === undefined) return undefined;

  const extend = async (): Promise<number> => {
    const askedAt = clock.now();
    const seq = await store.renew(session, epoch, ttlMs).catch(throwStoreFailure);
    if (seq === undefined) throw fenced(session);
    heldSince = askedAt;
    return seq;
  };
  let isRenewing = false;
  const renew = async (): Promise<void> => {
    if (isRenewing) return;
    isRenewing = true;
    try {
      if ((await extend()) > journal.state.seq) await journal.refresh();
    } catch (error) {
      if (!isOutage(error)) {
        lease.failure = error;
        return onFailure();
      }
      // A lease that runs out meanwhile can still be renewed, unless another process has taken it.
      outages.note(session, error);
      lease.hadOutage = true;
    }
    isRenewing = false;
  };
  const stopRenewing = every(clock, renewEveryMs, () => void renew());
  const lease = {
    epoch,
    hadOutage,
    failure: undefined as unknown,
    confirm(): Promise<void> | undefined {
      // A negative age means that the clock has been set back, so the true age is not known.
      const age = clock.now() - heldSince;
      return age >= 0 && age < ttlMs / 2 ? undefined : outages.outlast(session, extend).then(lease.confirm);
    },
    async release(seq?: number): ReturnType<Store["release"]> {
      if (seq === undefined) stopRenewing();
      const result = await outages.bounded(store.release(session, epoch, seq)).catch((cause) => {
        const failure = storeFailure(cause);
        if (!isOutage(failure)) throw failure;
        outages.note(session, failure);
        return "released" as const;
      });
      if (result !== "moved") stopRenewing();
      return result;
    },
  };
  return lease;
}
