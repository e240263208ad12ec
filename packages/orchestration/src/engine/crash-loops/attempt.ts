import { getHeapStatistics } from "node:v8";
import type { Clock } from "@agent/contracts";
import type { Place } from "./probation.ts";
import { type StoredTally, staysAlone, type Tally } from "./tally.ts";

/** An attempt is looked at this often. A death is sudden if it comes before that has been done `looksToLive` times. */
const [lookEveryMs, looksToLive] = [250, 4];

/**
 * While the process grows by more than this in that time, it may be running out of memory, so the looks begin anew.
 * A small heap fills sooner.
 */
const mostGrowthBytes = (): number => Math.min(32 * 2 ** 20, getHeapStatistics().heap_size_limit / 64);

/** The work is `queued` while it waits for a slot, and so has yet to show what it does. It is `waiting` for time to pass. */
export type Activity = "queued" | "working" | "waiting";

/** `tally` is as it stood before this attempt. Work with no `activity` is not looked at, so any death in it is sudden. */
type Parts = { clock: Clock; stored: StoredTally; tally: Tally; place: Place; activity?(): Activity };

/** One attempt at work that may bring down the process. It counts as a death until it is cleared. */
export class Attempt {
  readonly #parts: Parts;
  #stopLooking: (() => void) | undefined;
  #cleared: Promise<void> | undefined;
  #looks = 0;
  #bytes = process.memoryUsage.rss();
  #hasLived = false;

  private constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Resolves once the attempt has been counted, and the work may begin. */
  static async begin(parts: Parts): Promise<Attempt> {
    const { stored, tally } = parts;
    await stored.write({ ...tally, deaths: tally.deaths + 1, sudden: tally.sudden + 1 });
    const attempt = new Attempt(parts);
    if (parts.activity) attempt.#lookLater();
    return attempt;
  }

  /** Forgets this death and all before it. The next suspect goes only once that is stored. Never rejects. */
  clear(): Promise<void> {
    this.#stopLooking?.();
    this.#cleared ??= this.#parts.stored.delete().then(this.#parts.place.release);
    return this.#cleared;
  }

  #lookLater(): void {
    this.#stopLooking = this.#parts.clock.after(lookEveryMs, () => this.#look(), { keepsAlive: false });
  }

  #look(): void {
    this.#lookLater();
    const activity = this.#parts.activity?.();
    if (activity === "waiting") void this.clear();
    if (activity !== "working" || this.#hasLived) return;
    if (++this.#looks % looksToLive === 0 && !this.#isGrowing()) void this.#recordLife();
  }

  #isGrowing(): boolean {
    const before = this.#bytes;
    this.#bytes = process.memoryUsage.rss();
    return this.#bytes - before > mostGrowthBytes();
  }

  /** Records that a death from now on is not sudden. */
  async #recordLife(): Promise<void> {
    const { stored, tally, place } = this.#parts;
    this.#hasLived = true;
    await stored.write({ ...tally, deaths: tally.deaths + 1, sudden: 0 });
    if (staysAlone(tally)) place.tolerateUnsuspected();
    else place.release();
  }
}
