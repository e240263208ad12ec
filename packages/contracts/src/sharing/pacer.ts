import type { Scope } from "./shares.ts";

/** Taken at import, so that fake timers in a user's tests cannot leave work waiting for ever. */
const { setImmediate: afterPendingIo } = globalThis;
const nextTurn = (): Promise<void> => new Promise((resolve) => afterPendingIo(resolve));

/** The most turns for which one job of a backlog gives way. A turn in which nothing runs takes microseconds. */
const mostTurnsGiven = 4;

/**
 * Shares the event loop among scopes. In each turn of the loop, at most one waiting job of each scope goes on, so a turn
 * stays short however many jobs one scope has. A job whose scope has none waiting is urgent, and backlogs give way to it.
 */
export class Pacer {
  /** For each scope that has jobs waiting, the promise that its last job waits for. */
  readonly #last = new Map<Scope, Promise<void>>();
  /** The urgent jobs that are waiting, or went on so lately that they may be about to ask for another turn. */
  #urgent = 0;

  /** Resolves in a later turn of the event loop than any earlier call for this scope. */
  next(scope: Scope): Promise<void> {
    const turn = this.#last.get(scope)?.then(() => this.#afterUrgent()) ?? this.#urgently();
    const own: Promise<void> = turn.then(() => {
      if (this.#last.get(scope) === own) this.#last.delete(scope);
    });
    this.#last.set(scope, own);
    return own;
  }

  async #urgently(): Promise<void> {
    this.#urgent++;
    await nextTurn();
    void nextTurn().then(() => this.#urgent--);
  }

  async #afterUrgent(): Promise<void> {
    await nextTurn();
    for (let given = 0; this.#urgent > 0 && given < mostTurnsGiven; given++) await nextTurn();
  }
}
