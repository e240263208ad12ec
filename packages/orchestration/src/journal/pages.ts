import { isYieldDue, type Store, yieldIfDue } from "@agent/contracts";

// Journals are read a page at a time, so that a reader's memory does not grow with them, and other work goes on.

const eventsPerPage = 256;

/** A read of fewer characters than this never yields, so an ordinary step takes the same turns on any machine. */
const shortRead = 64_000;

/** The events numbered above `after`, up to and including `until`. By default, all of them. */
type Span = { after?: number; until?: number };

/** Gives `visit` the stored text of each event in the span, in order. Resolves to the seq of the last one. */
export async function readEvents(
  store: Store,
  session: string,
  { after = 0, until = Infinity }: Span,
  visit: (text: string, seq: number) => Promise<void> | void,
): Promise<number> {
  let seq = after;
  let length = 0;
  while (seq < until) {
    const limit = Math.min(eventsPerPage, until - seq);
    const texts = await store.read(session, seq, limit);
    for (const text of texts) {
      length += text.length;
      if (length > shortRead && isYieldDue()) await yieldIfDue();
      const visiting = visit(text, ++seq);
      if (visiting) await visiting;
    }
    if (texts.length < limit) break;
  }
  return seq;
}
