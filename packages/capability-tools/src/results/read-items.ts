import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { bytesOf, outputText, unreadable } from "@agent/contracts";
import { valuesPerTurn } from "./run-to-end.ts";

/** How much may still be read. All the streams and iterables of one result share it. */
export type Allowance = { items: number; bytes: number };

export const fullAllowance = (): Allowance => ({ items: 100_000, bytes: 10_000_000 });

/** What a stream or an iterable held. `cut` is a note that says why the rest is missing. */
export type Items = { items: unknown[]; cut?: string };

type Source = Iterable<unknown> | AsyncIterable<unknown> | ReadableStream<unknown>;
type Cursor = { next(): Step | Promise<Step>; return?(): unknown };
type Step = { done?: boolean; value?: unknown };

/** Reads until the end, an error, the end of the allowance, or the rejection of `stopped`. Never rejects. */
export async function readItems(source: Source, left: Allowance, stopped: Promise<never>): Promise<Items> {
  const items: unknown[] = [];
  let cursor: Cursor | undefined;
  try {
    cursor = cursorOf(source);
    for (;;) {
      const { done, value } = await Promise.race([stopped, cursor.next()]);
      if (done) return { items };
      if (left.bytes <= 0 || left.items <= 0) return { items, cut: "[The rest was too long to read]" };
      items.push(value);
      left.bytes -= (bytesOf(value) ?? outputText(value)).length;
      if (--left.items % valuesPerTurn === 0) await setImmediate();
    }
  } catch (error) {
    return { items, cut: unreadable(error) };
  } finally {
    // Closing is not awaited, because it may queue behind a read that never ends.
    void (async () => cursor?.return?.())().catch(() => {});
  }
}

/** A stream is closed directly. Its iterator would keep a silent connection open until the next chunk came. */
function cursorOf(source: Source): Cursor {
  if ("getReader" in source) {
    const reader = source.getReader();
    return { next: () => reader.read(), return: () => reader.cancel() };
  }
  const iterator = Symbol.asyncIterator in source ? source[Symbol.asyncIterator]() : source[Symbol.iterator]();
  return source instanceof Readable ? { next: () => iterator.next(), return: () => source.destroy() } : iterator;
}
