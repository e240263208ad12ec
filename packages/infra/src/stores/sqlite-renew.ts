import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import type { Store } from "@agent/contracts";
import { find } from "./sqlite-append.ts";
import type { Connection } from "./sqlite-connection.ts";

type Renewal = { name: string; epoch: number; ttlMs: number };

/**
 * Makes the store's `renew`. Renewals that arrive in the same turn of the event loop share a transaction: with many
 * runs at once, they would otherwise be half of all commits.
 */
export function batchedRenew(db: Connection): Store["renew"] {
  let group: { renewals: Renewal[]; seqs: Promise<(number | undefined)[]> } | undefined;

  async function commit(renewals: Renewal[]): Promise<(number | undefined)[]> {
    await nextTurnOfLoop();
    group = undefined;
    return db.transactionWhenFree(() => renewals.map((renewal) => renew(db, renewal)));
  }

  return async (name, epoch, ttlMs) => {
    if (!group) {
      const renewals: Renewal[] = [];
      group = { renewals, seqs: commit(renewals) };
    }
    const at = group.renewals.push({ name, epoch, ttlMs }) - 1;
    return (await group.seqs)[at];
  };
}

function renew(db: Connection, { name, epoch, ttlMs }: Renewal): number | undefined {
  const session = find(db, name);
  if (session?.epoch !== epoch) return undefined;
  db.run("UPDATE sessions SET lease_until = ?, lease_ms = ? WHERE id = ?", session.now + ttlMs, ttlMs, session.id);
  return session.seq;
}
