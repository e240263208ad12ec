import { BelayError, type Store } from "@agent/contracts";
import type { Journal } from "../journal/journal.ts";

/** How long a dead driver keeps its session. With the followers' polling, this bounds takeover at under 5 seconds. */
const ttlMs = 3000;
const renewEveryMs = 500;

export type Lease = {
  readonly epoch: number;
  /** Set once the lease is lost, or cannot be renewed. */
  readonly failure?: unknown;
  /** With a `seq`, gives false and keeps the lease if the journal has moved past it. */
  release(seq?: number): Promise<boolean>;
};

/** Takes the session and keeps it. Each renewal also brings in what other processes appended, such as a cancellation. */
export async function acquireLease(store: Store, journal: Journal, onFailure: () => void): Promise<Lease | undefined> {
  const { session } = journal;
  const epoch = await store.acquire(session, ttlMs);
  if (epoch === undefined) return undefined;

  let isRenewing = false;
  const renew = async (): Promise<void> => {
    if (isRenewing) return;
    isRenewing = true;
    try {
      const seq = await store.renew(session, epoch, ttlMs);
      if (seq === undefined) throw new BelayError("fenced", `Another process has taken over session "${session}".`);
      if (seq > journal.state.seq) await journal.refresh();
      isRenewing = false;
    } catch (error) {
      lease.failure = error;
      onFailure();
    }
  };
  const timer = setInterval(() => void renew(), renewEveryMs);
  const lease = {
    epoch,
    failure: undefined as unknown,
    async release(seq?: number): Promise<boolean> {
      if (seq === undefined) clearInterval(timer);
      if ((await store.release(session, epoch, seq)) === "moved") return false;
      clearInterval(timer);
      return true;
    },
  };
  return lease;
}
