import { yieldIfDue } from "@agent/contracts";
import { every } from "../core/time.ts";
import type { LiveDelta } from "../driver/context.ts";
import { maxBytes } from "../journal/pages.ts";
import type { EngineContext } from "./context.ts";

/** A stored event's text, or a piece of a reply that is being written. */
export type JournalItem = { seq: number; text: string; delta?: undefined } | { delta: LiveDelta };

export type Following = {
  /** The seq of the last event to pass over. */
  after: number;
  signal: AbortSignal;
  /**
   * Whether the reader may see the session. It is asked after each read, because a session can be deleted, and made
   * again by someone else. One that the reader may not see counts as one that does not exist.
   */
  mayRead(): Promise<boolean>;
};

const eventsPerPage = 128;
/** How often the store is asked about what other processes have done. With a relay, that is only for lost messages. */
const [pollMs, relayedPollMs] = [500, 3_000];
/** How many attempts' text is kept for a slow reader. The stored replies make up for the rest. */
const mostHeldDeltas = 64;

/**
 * Gives a session's stored events in order, with live deltas between them, until the signal aborts or the session is
 * deleted. The bus only says when to read, and nothing is read until it is asked for, so a slow reader holds at most one
 * page.
 */
export async function* followJournal(
  context: EngineContext,
  session: string,
  { after, signal, mayRead }: Following,
): AsyncGenerator<JournalItem> {
  const { store, bus, clock, relay } = context;
  const deltas = new HeldDeltas();
  let cursor = after;
  let [mayHaveMoved, isCatchingUp] = [true, false];
  let wake = (): void => {};
  const onMove = (): void => {
    mayHaveMoved = true;
    wake();
  };
  const unsubscribe = bus.subscribe(session, (message) => {
    if (message.kind === "delta") deltas.add(message.delta);
    if (message.kind === "delta" && message.delta.seq <= cursor) wake();
    else onMove();
  });
  const stopPolling = every(clock, relay ? relayedPollMs : pollMs, onMove);
  signal.addEventListener("abort", onMove);

  /** The next page, or undefined if the journal that was being read is not there. */
  async function nextPage(): Promise<string[] | undefined> {
    if (isCatchingUp) await yieldIfDue();
    const length = (await store.head(session))?.seq ?? -1;
    if (length <= cursor) return length === cursor ? [] : undefined;
    const texts = await store.read(session, cursor, eventsPerPage, maxBytes);
    if (texts.length === 0 || !(await mayRead())) return undefined;
    isCatchingUp = cursor + texts.length < length;
    mayHaveMoved ||= isCatchingUp;
    return texts;
  }

  try {
    while (!signal.aborted) {
      context.assertOpen();
      const delta = deltas.take(cursor);
      if (delta) yield { delta };
      else if (mayHaveMoved) {
        mayHaveMoved = false;
        const texts = await nextPage();
        if (!texts) return;
        for (const text of texts) {
          for (let earlier = deltas.take(cursor); earlier; earlier = deltas.take(cursor)) yield { delta: earlier };
          yield { seq: ++cursor, text };
        }
      } else await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    unsubscribe();
    stopPolling();
    signal.removeEventListener("abort", onMove);
  }
}

/** The deltas that a reader has not taken yet. Those of one attempt and type are joined into one. */
class HeldDeltas {
  readonly #held = new Map<string, LiveDelta>();

  add(delta: LiveDelta): void {
    const key = `${delta.seq} ${delta.type} ${delta.run}`;
    const { before, text = "" } = this.#held.get(key) ?? { before: delta.before };
    const isNext = before.length + text.length === delta.before.length;
    this.#held.set(key, isNext ? { ...delta, before, text: text + delta.text } : delta);
    if (this.#held.size > mostHeldDeltas) this.take(Infinity);
  }

  /** Removes the oldest delta that came when the journal was no longer than `seq`. */
  take(seq: number): LiveDelta | undefined {
    for (const [key, delta] of this.#held) {
      if (delta.seq > seq) continue;
      this.#held.delete(key);
      return delta;
    }
    return undefined;
  }
}
