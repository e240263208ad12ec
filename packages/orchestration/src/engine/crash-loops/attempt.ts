import type { Clock } from "@agent/contracts";
import type { Place } from "./probation.ts";
import { type StoredTally, staysAlone, type Tally } from "./tally.ts";

/** An attempt is looked at this often. A death is sudden if it comes before that has been done `looksToLive` times. */
const [lookEveryMs, looksToLive] = [250, 4];

/** While the process grows by more than this in that time, it may be running out of memory, so the looks begin anew. */
const mostGrowthBytes = 32 * 2 ** 20;

/** `tally` is as it stood before this attempt. `isWaiting` says that none of the run's code is running. */
type Parts = { clock: Clock; stored: StoredTally; tally: Tally; place: Place; isWaiting(): boolean };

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
    attempt.#lookLater();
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
    if (this.#parts.isWaiting()) void this.clear();
    else if (!this.#hasLived && ++this.#looks % looksToLive === 0 && !this.#isGrowing()) void this.#recordLife();
  }

  #isGrowing(): boolean {
    const before = this.#bytes;
    this.#bytes = process.memoryUsage.rss();
    return this.#bytes - before > mostGrowthBytes;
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
