const minute = 60_000;

/** Token buckets by name, each of which holds a minute's requests. */
export class RateLimit {
  /** Kept in the order of their last use, so that idle buckets can be dropped from the front. */
  readonly #buckets = new Map<string, { tokens: number; at: number }>();

  /** How long until the bucket has a token. Zero if it has one now. */
  waitMs(name: string, perMinute: number): number {
    return (Math.max(0, 1 - this.#tokens(name, perMinute)) * minute) / perMinute;
  }

  take(name: string, perMinute: number): void {
    const now = Date.now();
    for (const [idle, { at }] of this.#buckets) {
      if (now - at < minute) break;
      this.#buckets.delete(idle);
    }
    const tokens = this.#tokens(name, perMinute) - 1;
    this.#buckets.delete(name);
    this.#buckets.set(name, { tokens, at: now });
  }

  #tokens(name: string, perMinute: number): number {
    const bucket = this.#buckets.get(name);
    if (!bucket) return perMinute;
    return Math.min(perMinute, bucket.tokens + (Math.max(0, Date.now() - bucket.at) * perMinute) / minute);
  }
}
