import { randomBytes } from "node:crypto";
import type { Batch, Store } from "@agent/contracts";
import { storeWith } from "./store-with.ts";

/** Where a trial write is made, and removed again. */
type Notes = { update(key: string, change: () => string): Promise<void>; remove(key: string): Promise<void> };

/** The bounds on the size of a trial write. */
const [leastBytes, mostBytes] = [256 * 1024, 4 * 1024 * 1024];

/**
 * Tells whether a store takes writes. A nearly full disk still takes a tiny write, so once any write has failed, the
 * store counts as failing until it has taken a trial write that is at least as large.
 */
export class StoreHealth {
  /** The same store, with its failed appends noted. */
  readonly watched: Store;
  readonly #store: Store;
  #failure: { bytes: number } | undefined;

  constructor(store: Store) {
    this.#store = store;
    const append: Store["append"] = async (session, batch) => {
      try {
        return await store.append(session, batch);
      } catch (error) {
        this.#noteFailure(sizeOf(batch));
        throw error;
      }
    };
    this.watched = storeWith(store, { append });
  }

  /** Rejects while writes fail. It makes its own writes, so it sees a fault begin and end when there is no traffic. */
  async checkWrites(notes: Notes): Promise<void> {
    await this.#store.checkWritable?.().catch((error) => {
      this.#noteFailure(0);
      throw error;
    });
    const failure = this.#failure;
    if (!failure) return;
    // The text is random, since PostgreSQL compresses what it can.
    await notes.update("health", () => randomBytes(Math.ceil(failure.bytes * 0.75)).toString("base64"));
    await notes.remove("health");
    if (this.#failure === failure) this.#failure = undefined;
  }

  #noteFailure(bytes: number): void {
    this.#failure = { bytes: Math.min(Math.max(bytes, this.#failure?.bytes ?? leastBytes), mostBytes) };
  }
}

function sizeOf({ events, blobs = [], runs = [] }: Batch): number {
  const texts = [...events, ...blobs.map(({ text }) => text), ...runs.map(({ json }) => json)];
  return texts.reduce((bytes, text) => bytes + Buffer.byteLength(text), 0);
}
