import type { LiveDelta } from "../driver/context.ts";
import type { Entry } from "../journal/draft.ts";

/** Something that has happened to a session, as this process learns of it. */
export type BusMessage =
  | { kind: "entry"; entry: Entry }
  | { kind: "delta"; delta: LiveDelta }
  /** Another process has appended to the session, so there is more to read in the store. */
  | { kind: "moved" }
  /** This process has failed to drive the session, or is closing. */
  | { kind: "error"; error: unknown };

type Listener = (message: BusMessage) => void;

/**
 * Passes messages about sessions to their listeners in this process. The store stays the source of truth: the bus only
 * spares listeners from polling it.
 */
export class Bus {
  readonly #listeners = new Map<string, Set<Listener>>();

  /** Returns the function that ends the subscription. */
  subscribe(session: string, listener: Listener): () => void {
    const listeners = this.#listeners.get(session) ?? new Set();
    this.#listeners.set(session, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(session);
    };
  }

  publish(session: string, message: BusMessage): void {
    const listeners = this.#listeners.get(session);
    if (listeners) for (const listener of listeners) listener(message);
  }

  /** An object that stays the same for as long as the session has listeners, for use as the key of a `WeakMap`. */
  audience(session: string): object | undefined {
    return this.#listeners.get(session);
  }

  /** The sessions that have listeners. */
  sessions(): string[] {
    return [...this.#listeners.keys()];
  }
}
