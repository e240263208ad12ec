import { setTimeout as sleep } from "node:timers/promises";
import type { ScopeCount } from "@agent/contracts";
import { type Scope, type SharedLimit, Shares } from "@agent/contracts/sharing";

const recountMs = 1_000;
/** A count is followed by a rest `restRatio` times as long, so a flood of refused runs keeps the store little busy. */
const [restRatio, longestRestMs] = [20, 250];

/**
 * Keeps the number of queued and running runs under a limit that scopes share. It counts them in the store once a
 * second, and always before it refuses a run. Runs that are about to be refused wait for one count together.
 */
export class QueueLimit {
  readonly #count: () => Promise<ScopeCount[]>;
  /** The last count, plus the runs admitted since. It is too low only if runs have come from elsewhere. */
  #estimate = new Shares();
  /** The runs that are admitted and not yet stored. */
  readonly #starting = new Shares();
  /** While the store is counting, the runs that it may miss. */
  #uncounted: Shares | undefined;
  #counting: Promise<void> | undefined;
  #countedAt = -Infinity;
  #restsUntil = 0;

  constructor(count: () => Promise<ScopeCount[]>) {
    this.#count = count;
  }

  /** Calls `start` if the scope has room for a run. If not, throws what `refusal` makes of the runs that there are. */
  async admit<T>(
    scope: Scope,
    limit: SharedLimit,
    start: () => Promise<T>,
    refusal: (runs: Shares) => Error,
  ): Promise<T> {
    if (performance.now() - this.#countedAt > recountMs || !this.#estimate.hasRoom(scope, limit)) {
      this.#counting ??= this.#recount(limit).finally(() => {
        [this.#counting, this.#uncounted] = [undefined, undefined];
      });
      await this.#counting;
    }
    if (!this.#estimate.hasRoom(scope, limit)) throw refusal(this.#estimate);
    for (const shares of [this.#estimate, this.#starting, this.#uncounted]) shares?.add(scope, 1);
    try {
      return await start();
    } finally {
      this.#starting.add(scope, -1);
    }
  }

  async #recount(limit: SharedLimit): Promise<void> {
    const restMs = this.#restsUntil - performance.now();
    if (restMs > 0) await sleep(restMs);
    const runs = new Shares();
    for (const [scope, count] of this.#starting.byScope) runs.add(scope, count);
    this.#uncounted = runs;
    const began = performance.now();
    for (const { scope, count } of await this.#count()) runs.add(scope, count);
    this.#countedAt = performance.now();
    this.#restsUntil = this.#countedAt + Math.min((this.#countedAt - began) * restRatio, longestRestMs);
    this.#estimate = withoutExcess(runs, limit);
  }
}

/**
 * Leaves out the runs that a scope has beyond what it could have been given. Paused runs wake without asking for room,
 * and a scope must not fill the others' part of the queue with those.
 */
function withoutExcess(runs: Shares, limit: SharedLimit): Shares {
  const [counted, shared] = [new Shares(), { ...limit, own: Infinity }];
  for (const [scope, count] of [...runs.byScope].sort(([, a], [, b]) => b - a))
    while (counted.heldBy(scope) < count && counted.hasRoom(scope, shared)) counted.add(scope, 1);
  return counted;
}
