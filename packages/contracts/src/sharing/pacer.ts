import type { Scope } from "./shares.ts";

/** Taken at import, so that fake timers in a user's tests cannot leave work waiting for ever. */
const { setImmediate: afterPendingIo } = globalThis;
const yieldToEventLoop = (): Promise<void> => new Promise((resolve) => afterPendingIo(resolve));

/**
 * Shares the event loop among scopes. In each turn of the loop, one waiting job of each scope goes on. A turn therefore
 * stays short however many jobs one scope has, and another scope's job waits for one of them and not for all.
 */
export class Pacer {
  /** For each scope that has jobs waiting, the promise that its last job waits for. */
  readonly #last = new Map<Scope, Promise<void>>();

  /** Resolves in a later turn of the event loop than any earlier call for this scope. */
  next(scope: Scope): Promise<void> {
    const earlier = this.#last.get(scope);
    const own: Promise<void> = (earlier ? earlier.then(() => yieldToEventLoop()) : yieldToEventLoop()).then(() => {
      if (this.#last.get(scope) === own) this.#last.delete(scope);
    });
    this.#last.set(scope, own);
    return own;
  }
}
