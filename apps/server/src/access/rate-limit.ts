import { BelayError, type Caller } from "@agent/contracts";

const minute = 60_000;

/** A token bucket for each caller, which holds a minute's requests. */
export class RateLimit {
  /** Kept in the order of their last use, so that idle buckets can be dropped from the front. */
  readonly #buckets = new Map<string, { tokens: number; at: number }>();

  take({ name, scope }: Caller, perMinute: number): void {
    const [id, now] = [JSON.stringify([name, scope]), Date.now()];
    for (const [idle, { at }] of this.#buckets) {
      if (now - at < minute) break;
      this.#buckets.delete(idle);
    }
    const { tokens: left = perMinute, at = now } = this.#buckets.get(id) ?? {};
    const tokens = Math.min(perMinute, left + (Math.max(0, now - at) * perMinute) / minute);
    if (tokens < 1) {
      const message = `This key may make ${perMinute} requests a minute. Wait, or raise server.limits.requestsPerMinute.`;
      throw new BelayError("rate_limited", message, { retryAfterMs: ((1 - tokens) * minute) / perMinute });
    }
    this.#buckets.delete(id);
    this.#buckets.set(id, { tokens: tokens - 1, at: now });
  }
}
