import { messageOf } from "@agent/contracts";
import { isOutage, storeFailure } from "../../journal/store-failure.ts";
import type { EngineContext } from "../context.ts";
import { noteLifeMs, readNote, sessionOfNote } from "../notes.ts";

// A process that runs out of memory or is killed cannot record that. So an attempt is counted as a death before it
// begins, and the count is taken back if the process lives.

/**
 * How many attempts in a row have ended in the death of their process, and how many of the last were `sudden`: it died
 * as soon as the attempt had begun. `call` is the idempotency key of the oldest call that had been cut off.
 */
export type Tally = { deaths: number; sudden: number; call?: string };

export const noDeaths: Tally = { deaths: 0, sudden: 0 };

/**
 * How many sessions may be on probation together, by the number of sudden deaths that one has behind it. A session that
 * has more than are listed is set aside. With the death that began it all, which is not counted, that is the fifth.
 */
const togetherAfter = [Infinity, 16, 1, 1];

/**
 * A death that comes later may as well be a kill from outside, so more of those are borne. The last three attempts are
 * made alone, for as long as they take.
 */
const [mostDeaths, aloneAfterDeaths] = [10, 7];

export function isHopeless({ deaths, sudden }: Tally): boolean {
  return sudden >= togetherAfter.length || deaths >= mostDeaths;
}

export function staysAlone({ deaths }: Tally): boolean {
  return deaths >= aloneAfterDeaths;
}

/** How many sessions may be on probation together with this one, itself included. */
export function togetherWith(tally: Tally): number {
  return staysAlone(tally) ? 1 : (togetherAfter[tally.sudden] ?? 1);
}

/**
 * A tally in a note, which any store can keep. Only the holder of the session's lease may use it. No method rejects,
 * since a run is not to be stopped by a failure to count.
 */
export class StoredTally {
  readonly #context: EngineContext;
  readonly #session: string;
  readonly #note: string;
  #seq = 0;
  #lastJob: Promise<unknown> = Promise.resolve();

  constructor(context: EngineContext, session: string, key: string) {
    this.#session = session;
    this.#context = context;
    this.#note = sessionOfNote(`deaths\t${key}`);
  }

  async read(): Promise<Tally> {
    let tally = noDeaths;
    await this.#serially(async () => {
      const { seq, value } = await readNote<Tally>(this.#context.store, this.#note);
      [this.#seq, tally] = [seq, value ?? noDeaths];
    });
    return tally;
  }

  write(note: Tally): Promise<void> {
    const { store, clock } = this.#context;
    return this.#serially(async () => {
      const batch = { expectedSeq: this.#seq, events: [JSON.stringify({ note })], dueAt: clock.now() + noteLifeMs };
      if ((await store.append(this.#note, batch)) === "stored") this.#seq++;
    });
  }

  delete(): Promise<void> {
    return this.#serially(() => this.#context.store.deleteSession(this.#note));
  }

  #serially(work: () => Promise<unknown>): Promise<void> {
    const job = this.#lastJob
      .then(() => this.#context.outages.bounded(work()))
      .then(
        () => {},
        (cause) => {
          const failure = storeFailure(cause);
          if (isOutage(failure)) this.#context.outages.note(this.#session, failure);
          else this.#context.report("a count of crashes was lost", { session: this.#session, error: messageOf(cause) });
        },
      );
    this.#lastJob = job;
    return job;
  }
}
