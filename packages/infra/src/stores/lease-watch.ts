// A SQL store times leases by the database's clock, so the clocks of the processes do not matter. That clock can jump
// too, and two rules make a jump harmless:
// - Set back, it leaves a lease ending too far ahead. Whoever sees such a lease cuts it to its own length.
// - Set forward, it makes a live holder's lease look expired. So a lease is taken only once this process has watched it
//   go unrenewed, by a timer that does not jump.
import { setTimeout as sleep } from "node:timers/promises";
import { yieldIfDue } from "@agent/contracts";
import type { Dialect } from "./sql-lookups.ts";
import type { SqlValue } from "./sqlite-connection.ts";

/** A session's lease, and the database's time. `lease_until` is 0 if it has been released, and `lease_ms` is its length. */
export type LeaseRecord = { name: string; lease_until: number; lease_ms: number; now: number };

/** A lease is watched for half of its length, and at most for this long. A driver renews three times as often. */
const longestWatchMs = 1_500;

/** A renewal may be committed after a reader has read the time, so a lease can end a little too far ahead. */
const toleranceMs = 500;

const forgetAfterMs = 60_000;

export class LeaseWatch {
  readonly #dialect: Dialect;
  readonly #select: string;
  /** The leases that are overdue for renewal, each with when it was first seen to end at `until`. The oldest are first. */
  readonly #overdue = new Map<string, { until: number; since: number }>();

  constructor(dialect: Dialect) {
    this.#dialect = dialect;
    this.#select = `SELECT name, lease_until, lease_ms, ${dialect.now} AS now FROM ${dialect.prefix}sessions`;
  }

  /**
   * Calls `attempt`, which must give "leased" unless the session's `lease_until` is 0 or `lapsed`. If the lease in its
   * way turns out to have lapsed, which may take a wait, `attempt` is called again with that lease's end.
   */
  async unlessLeased<T>(name: string, attempt: (lapsed: number) => Promise<T | "leased">): Promise<T | "leased"> {
    const result = await attempt(0);
    if (result !== "leased") return result;
    const lease = await this.#dialect.get<LeaseRecord>(`${this.#select} WHERE name = $1`, name);
    if (!lease || lease.lease_until === 0) return attempt(0);
    await this.notice(lease);
    if (lease.lease_until > lease.now) return "leased";
    const leftMs = this.#watchedSince(lease) + Math.min(lease.lease_ms / 2, longestWatchMs) - performance.now();
    if (leftMs > 0) await sleep(leftMs);
    return attempt(lease.lease_until);
  }

  /** Cuts a lease that ends too far ahead. Begins to watch one that is half over, so that taking it will need no wait. */
  async notice(lease: LeaseRecord): Promise<void> {
    const { name, lease_until: until, lease_ms: length, now } = lease;
    if (until === 0) return;
    if (until - now < length / 2) this.#watchedSince(lease);
    if (until - now <= length + toleranceMs) return;
    const { write, prefix } = this.#dialect;
    const cut = `UPDATE ${prefix}sessions SET lease_until = ${this.#dialect.now} + lease_ms WHERE name = $1 AND lease_until = $2`;
    // Reading must work on a full disk too. The next look at this lease tries again.
    await write(cut, name, until).catch(() => {});
  }

  /** Notices the leases of all the sessions that meet a condition. */
  async noticeWhere(condition: string, ...values: SqlValue[]): Promise<void> {
    const isUsual = `lease_until - ${this.#dialect.now} BETWEEN lease_ms / 2 AND lease_ms + ${toleranceMs}`;
    const sql = `${this.#select} WHERE ${condition} AND lease_until > 0 AND NOT (${isUsual})`;
    for (const lease of await this.#dialect.all<LeaseRecord>(sql, ...values)) {
      await this.notice(lease);
      await yieldIfDue();
    }
  }

  #watchedSince({ name, lease_until: until }: LeaseRecord): number {
    const known = this.#overdue.get(name);
    if (known?.until === until) return known.since;
    const now = performance.now();
    for (const [old, { since }] of this.#overdue) {
      if (now - since < forgetAfterMs) break;
      this.#overdue.delete(old);
    }
    this.#overdue.delete(name);
    this.#overdue.set(name, { until, since: now });
    return now;
  }
}
