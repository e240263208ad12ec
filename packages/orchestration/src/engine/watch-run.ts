import { yieldIfDue } from "@agent/contracts";
import { every } from "../core/time.ts";
import type { LiveDelta } from "../driver/context.ts";
import { decode } from "../journal/codec.ts";
import { type Entry, entryOf } from "../journal/draft.ts";
import { isAtRest, recordOf, runRow } from "../journal/index-rows.ts";
import { sessionDeleted } from "../journal/journal.ts";
import { isLastPage, maxBytes } from "../journal/pages.ts";
import { storeFailure } from "../journal/store-failure.ts";
import { followEveryMs } from "./advance.ts";
import type { BusMessage } from "./bus.ts";
import type { EngineContext } from "./context.ts";
import { aboutStoredRun } from "./run-errors.ts";
import type { Sessions } from "./sessions.ts";

/** A run to watch, and the parts of the engine that watching needs. */
export type Watched = {
  context: EngineContext;
  sessions: Sessions;
  session: string;
  runId: string;
  /** Whether this process should drive the run if no other does. */
  drives: boolean;
};

export type Watcher = {
  /**
   * Is given every stored event of the run and its descendants, from the first. Without this, only the run's end is
   * watched for.
   */
  onEntry?(entry: Entry): void;
  onDelta?(delta: LiveDelta): void;
  /** Where an earlier watch stopped: the last entry that it was given, and the descendants that it knew. */
  from?: { seq: number; descendants: Iterable<string> };
  /** If true, the watch ends after the events that are stored now. */
  storedOnly?: boolean;
  /** Called once, when the run has ended or paused, or with the reason that it cannot be watched. */
  onEnd(failure?: { error: unknown }): void;
};

const page = 128;
/** With a relay, the store is polled only in case a message was lost. */
const relayedPollMs = 3_000;

/**
 * Follows a run until it ends or pauses, and passes on its events in order, with none missed or repeated. It folds no
 * state, so it can skip types of event that it does not know. It listens from the moment that it is called, and returns
 * the function that stops it.
 */
export function watchRun({ context, sessions, session, runId, drives }: Watched, watcher: Watcher): () => void {
  const { store, clock, bus, relay } = context;
  let cursor = 0;
  /** A pause or an ending at or before this seq is in the past: the run has gone on since. */
  let since = Infinity;
  /** The bus's messages that have come while the store is being read. Undefined when no read is going on. */
  let held: BusMessage[] | undefined = [];
  let stopped = false;
  const family = new Set([runId, ...(watcher.from?.descendants ?? [])]);

  const stop = (): void => {
    stopped = true;
    unsubscribe();
    stopPolling();
  };
  const end = (failure?: { error: unknown }): void => {
    if (stopped) return;
    stop();
    watcher.onEnd(failure && { error: aboutStoredRun(failure.error, { runId, session }) });
  };
  const take = (entry: Entry): void => {
    cursor = entry.seq;
    if (entry.parent !== undefined && family.has(entry.parent)) family.add(entry.run);
    if (!family.has(entry.run) || stopped) return;
    watcher.onEntry?.(entry);
    if (entry.run === runId && entry.seq > since && (entry.type === "run.finished" || entry.type === "run.paused"))
      end();
  };

  const onMessage = (message: BusMessage): void => {
    if (stopped) return;
    if (held) held.push(message);
    else if (message.kind === "error") end(message);
    else if (message.kind === "moved") read(catchUp, []);
    else if ((message.kind === "entry" ? message.entry.seq - 1 : message.delta.seq) > cursor) read(closeGap, [message]);
    else if (message.kind === "entry" && message.entry.seq > cursor) take(message.entry);
    else if (message.kind === "delta" && family.has(message.delta.run)) watcher.onDelta?.(message.delta);
  };
  const read = (work: () => Promise<void>, waiting: BusMessage[]): void => {
    held = waiting;
    work().then(
      () => {
        const backlog = held ?? [];
        held = undefined;
        for (const message of backlog) onMessage(message);
      },
      (error) => end({ error: storeFailure(error) }),
    );
  };

  const catchUp = async (): Promise<void> => {
    while (!stopped && takePage(await store.read(session, cursor, page, maxBytes))) await yieldIfDue();
  };
  /** Passes on one page of stored events. Returns whether there may be another page. */
  const takePage = (texts: string[]): boolean => {
    for (const text of texts) {
      if (stopped) break;
      const seq = cursor + 1;
      // Deltas that came during the read are passed on before the first event that was stored after them.
      const isEarlier = (message: BusMessage): boolean => message.kind === "delta" && message.delta.seq < seq;
      for (const message of held ?? []) {
        if (message.kind === "delta" && isEarlier(message) && family.has(message.delta.run) && !stopped)
          watcher.onDelta?.(message.delta);
      }
      held = held?.filter((message) => !isEarlier(message));
      const event = decode(text, { session, seq });
      take(event ? entryOf(event, seq, text) : { seq, text, type: "unknown", run: "" });
    }
    const length = texts.reduce((sum, text) => sum + text.length, 0);
    return !isLastPage(texts.length, page, length);
  };
  /** Reads the events that a message has shown to be missing. If the store has none, the session has been deleted. */
  const closeGap = async (): Promise<void> => {
    const from = cursor;
    await catchUp();
    if (cursor === from && !stopped) throw sessionDeleted(session);
  };
  const begin = async (): Promise<void> => {
    // The journal's length is read before the row. If the row says that the run is going, it had not ended at that
    // length, so the events up to there need no reading.
    const passed = watcher.onEntry ? 0 : ((await store.head(session))?.seq ?? 0);
    const { info, firstSeq, seq } = recordOf(await runRow(store, runId));
    const atRest = isAtRest(info.status);
    cursor = watcher.onEntry ? (watcher.from?.seq ?? firstSeq - 1) : Math.max(seq, passed);
    if (!atRest) since = seq;
    if (!atRest || watcher.onEntry) await catchUp();
    if (atRest || watcher.storedOnly || info.imported) end();
    else if (drives && !stopped) sessions.advance(session, runId);
  };
  const poll = async (): Promise<void> => {
    if (!(await store.head(session))) throw sessionDeleted(session);
    await catchUp();
  };

  const unsubscribe = bus.subscribe(session, onMessage);
  const stopPolling = every(clock, relay ? relayedPollMs : followEveryMs, () => {
    if (!held && !sessions.isAdvancing(session)) read(poll, []);
  });
  read(begin, []);
  return stop;
}
