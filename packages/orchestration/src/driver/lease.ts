import type { Clock, Store } from "@agent/contracts";
import { fenced } from "../core/errors.ts";
import { every } from "../core/time.ts";
import type { Journal } from "../journal/journal.ts";

/** How long a dead driver keeps its session. With the followers' polling, this bounds takeover at under 5 seconds. */
const ttlMs = 3000;
const renewEveryMs = 500;

/**
 * The right to drive a session. Each append carries the `epoch`, so the store can refuse a driver that has lost the
 * lease.
 */
export type Lease = {
  readonly epoch: number;
  /** Set once the lease is lost, or cannot be renewed. */
  readonly failure?: unknown;
  /** Throws `fenced` if the lease was lost while this process was too slow to renew it. */
  confirm(): Promise<void> | undefined;
  /**
   * Gives up the lease. With a `seq`, it keeps the lease and returns `moved` if the journal has grown past that length.
   */
  release(seq?: number): ReturnType<Store["release"]>;
};

/**
 * Takes the session's lease and keeps renewing it. Returns undefined if another process has it. Each renewal also reads
 * what other processes have appended, such as a cancellation.
 */
export async function acquireLease(
  { store, clock }: { store: Store; clock: Clock },
  journal: Journal,
  onFailure: () => void,
): Promise<Lease | undefined> {
  const { session } = journal;
  let heldSince = clock.now();
  const epoch = await store.acquire(session, ttlMs);
  if (epoch === undefined) return undefined;

  const extend = async (): Promise<number> => {
    const askedAt = clock.now();
    const seq = await store.renew(session, epoch, ttlMs);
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
      isRenewing = false;
    } catch (error) {
      lease.failure = error;
      onFailure();
    }
  };
  const stopRenewing = every(clock, renewEveryMs, () => void renew());
  const lease = {
    epoch,
    failure: undefined as unknown,
    confirm: (): Promise<void> | undefined =>
      clock.now() - heldSince < ttlMs / 2 ? undefined : extend().then(lease.confirm),
    async release(seq?: number): ReturnType<Store["release"]> {
      if (seq === undefined) stopRenewing();
      const result = await store.release(session, epoch, seq);
      if (result !== "moved") stopRenewing();
      return result;
    },
  };
  return lease;
}
