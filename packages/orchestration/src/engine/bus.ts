import type { LiveDelta } from "../driver/context.ts";
import type { Entry } from "../journal/draft.ts";

/** What happens to a session in this process. The store stays the source of truth: this only spares polling it. */
export type BusMessage =
  | { kind: "entry"; entry: Entry }
  | { kind: "delta"; delta: LiveDelta }
  /** Another process's events were seen. */
  | { kind: "moved" }
  /** This process can advance the session no further. */
  | { kind: "error"; error: unknown };

type Listener = (message: BusMessage) => void;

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

  /** An object that stays the same for as long as anyone listens to the session. */
  audience(session: string): object | undefined {
    return this.#listeners.get(session);
  }

  sessions(): string[] {
    return [...this.#listeners.keys()];
  }
}
