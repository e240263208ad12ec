import {
  type InterruptRow,
  isYieldDue,
  type RowQuery,
  type RunRow,
  type SessionRow,
  type Store,
  yieldIfDue,
} from "@agent/contracts";
import { withoutInlineBytes } from "../features/attachments/references.ts";
import type { JournalEvent } from "../machine/features.ts";
import { decode } from "./codec.ts";
import { orDamaged } from "./damage.ts";
import { ownerOfSession, userOfInterrupt, userOfRun } from "./row-users.ts";

// Journals and lists are read a page at a time, so that a reader's memory does not grow with them, and other work goes
// on. One row can hold megabytes, so a page is limited in bytes. A store may ignore that, so it has few rows too.

export const maxBytes = 500_000;
const [eventsPerPage, rowsPerPage, sessionsPerPage] = [256, 32, 500];

/** A read of fewer characters than this never yields, so an ordinary step takes the same turns on any machine. */
const shortRead = 64_000;

/** How many of a list's latest ids are kept, to go on from if the last one is deleted. */
const mostCursors = 2_000;

/** The events numbered above `after`, up to and including `until`. By default, all of them. */
type Span = { after?: number; until?: number };

/**
 * Gives `visit` the stored text of each event in the span, in order. Attachments that an earlier release stored inside
 * an event are given as references. Resolves to the seq of the last one.
 */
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
    const texts = [...(await store.read(session, seq, limit, maxBytes))];
    const lengthBefore = length;
    // Attachments go first, so that a reader who waits for its turn does not hold them.
    for (let at = 0; at < texts.length; at++) {
      const { length: whole } = texts[at] as string;
      texts[at] = withoutInlineBytes(texts[at] as string, seq + at + 1);
      length += whole;
      if (texts[at]?.length !== whole) await yieldIfDue();
    }
    for (const text of texts) {
      if (length > shortRead && isYieldDue()) await yieldIfDue();
      const visiting = visit(text, ++seq);
      if (visiting) await visiting;
    }
    if (isLastPage(texts.length, limit, length - lengthBefore)) break;
  }
  return seq;
}

/**
 * Gives `take` each event in the span that this version knows. An event that makes it throw is of the wrong shape, and
 * is reported as damaged. A promise that `take` returns is waited for, and its failure is passed on as it is.
 */
export function readKnownEvents(
  store: Store,
  session: string,
  span: Span,
  take: (event: JournalEvent, seq: number) => Promise<void> | void,
): Promise<number> {
  return readEvents(store, session, span, (text, seq) => {
    const event = decode(text, { session, seq });
    return event && orDamaged({ session, seq }, () => take(event, seq));
  });
}

/** Which rows to read. `expected` is how many the caller will probably take, if that is only a few. */
export type RowFilter = Omit<RowQuery, "limit"> & { expected?: number };

/** `pageSize` is for a caller that goes through a great many rows, for which small pages would be slow. */
type RunRowFilter = RowFilter & { status?: string; pageSize?: number };

/** The rows of the runs that match, newest first. */
export function runRows(
  store: Pick<Store, "run" | "runs">,
  { after, expected = rowsPerPage, pageSize = rowsPerPage, ...filter }: RunRowFilter,
): AsyncGenerator<RunRow> {
  return rowsOf(after, expected, {
    read: (page) => store.runs({ ...filter, ...page, maxBytes: bytesFor(page) }),
    find: (id) => store.run(id),
    keeps: ofUser(filter.user, userOfRun),
    most: pageSize,
  });
}

/** The rows of the open interrupts that match, oldest first. */
export function interruptRows(
  store: Store,
  { after, user, expected = rowsPerPage, ...filter }: RowFilter,
): AsyncGenerator<InterruptRow> {
  return rowsOf(after, expected, {
    read: (page) => store.interrupts({ ...filter, ...page, maxBytes: bytesFor(page) }),
    find: (id) => store.interrupt(id),
    keeps: ofUser(user, (row) => userOfInterrupt(store, row)),
    most: rowsPerPage,
  });
}

/** The rows of the closed interrupts that match, the latest to close first. None if the store does not list them. */
export function closedInterruptRows(
  store: Store,
  { after, expected = rowsPerPage, ...filter }: Omit<RowFilter, "user">,
): AsyncGenerator<InterruptRow> {
  return rowsOf(after, expected, {
    read: async (page) => store.closedInterrupts?.({ ...filter, ...page, maxBytes: bytesFor(page) }) ?? [],
    find: (id) => store.interrupt(id),
    // A search reads far more rows than it keeps.
    most: 8 * rowsPerPage,
  });
}

/** The sessions that match, the most recently created first. */
export function sessionRows(
  store: Store,
  { after, expected = sessionsPerPage, ...filter }: Omit<RowFilter, "session"> & { updatedBefore?: number },
): AsyncGenerator<SessionRow> {
  return rowsOf(after, expected, {
    read: (page) => store.sessions({ ...filter, ...page }),
    find: (session) => store.head(session),
    keeps: ofUser(filter.user, (row) => ownerOfSession(store, row)),
    most: sessionsPerPage,
  });
}

/** One of a store's lists. `find` gives undefined for an id that has been deleted. `most` is the size of a full page. */
type List<Row> = {
  read(page: Pick<RowQuery, "after" | "limit">): Promise<Row[]>;
  find(id: string): Promise<unknown>;
  keeps?(row: Row): Promise<boolean>;
  most: number;
};

/** The test that a row is this user's, if one is given. A store may ignore `user`, so every row is tested. */
function ofUser<Row>(
  user: string | undefined,
  userOf: (row: Row) => string | undefined | Promise<string | undefined>,
): List<Row>["keeps"] {
  return user === undefined ? undefined : async (row) => (await userOf(row)) === user;
}

/** Every row of a list. The next page is read only when it is needed, and rows may be deleted meanwhile. */
async function* rowsOf<Row extends { id?: string; session: string; json?: string }>(
  start: string | undefined,
  firstSize: number,
  { read, find, keeps, most }: List<Row>,
): AsyncGenerator<Row> {
  let cursors: string[] = [];
  let length = 0;
  for (let limit = Math.min(firstSize, most); ; limit = most) {
    const after = cursors.at(-1);
    const rows = await read({ after: after ?? start, limit });
    // A store gives nothing after a row that has been deleted, so the list goes on from the last that has not.
    if (rows.length === 0 && after !== undefined) {
      for (let id: string | undefined = after; id !== undefined && !(await find(id)); id = cursors.at(-1)) {
        cursors.pop();
        await yieldIfDue();
      }
      if (cursors.at(-1) !== after) continue;
    }
    const lengthBefore = length;
    for (const row of rows) {
      length += row.json?.length ?? 1_000;
      if (length > shortRead) await yieldIfDue();
      if (!keeps || (await keeps(row))) yield row;
    }
    if (isLastPage(rows.length, limit, length - lengthBefore)) return;
    for (const { id, session } of rows) cursors.push(id ?? session);
    if (cursors.length > 2 * mostCursors) cursors = cursors.slice(-mostCursors);
  }
}

/** A page of one row needs no limit in bytes, which can cost the store a query. */
function bytesFor({ limit }: { limit: number }): number | undefined {
  return limit > 1 ? maxBytes : undefined;
}

/** Whether a page of `count` rows and `length` characters ends its list. A character is at most three bytes. */
export function isLastPage(count: number, limit: number, length: number): boolean {
  return count < limit && length * 3 < maxBytes;
}
