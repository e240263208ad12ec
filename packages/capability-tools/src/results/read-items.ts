import { setImmediate } from "node:timers/promises";
import { bytesOf, unreadable } from "@agent/contracts";
import { valuesPerTurn } from "./run-to-end.ts";

const maxItems = 100_000;
const maxBytes = 10_000_000;

/** What a stream or an iterable held. `cut` is a note that says why the rest is missing. */
export type Items = { items: unknown[]; cut?: string };

/** Reads until the end, an error, a limit, or the rejection of `stopped`. Never rejects. */
export async function readItems(
  source: Iterable<unknown> | AsyncIterable<unknown>,
  stopped: Promise<never>,
): Promise<Items> {
  const items: unknown[] = [];
  let iterator: Iterator<unknown> | AsyncIterator<unknown> | undefined;
  try {
    iterator = Symbol.asyncIterator in source ? source[Symbol.asyncIterator]() : source[Symbol.iterator]();
    for (let size = 0, count = 1; ; count++) {
      const { done, value } = await Promise.race([stopped, iterator.next()]);
      if (done) return { items };
      if (size >= maxBytes || count > maxItems) return { items, cut: "[The rest was too long to read]" };
      items.push(value);
      size += (typeof value === "string" ? value : bytesOf(value))?.length ?? 0;
      if (count % valuesPerTurn === 0) await setImmediate();
    }
  } catch (error) {
    return { items, cut: unreadable(error) };
  } finally {
    // Closing is not awaited, because it queues behind a read that may never end.
    void (async () => iterator?.return?.())().catch(() => {});
  }
}
