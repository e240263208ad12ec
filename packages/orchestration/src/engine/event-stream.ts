import { copyJson, type RunEvent } from "@agent/contracts";
import { eventWithBytes, needsBytes } from "../features/attachments/load.ts";
import { orDamaged } from "../journal/damage.ts";
import { runRow } from "../journal/index-rows.ts";
import { publicEvents } from "../views/public-events.ts";
import { ReaderText } from "./reader-text.ts";
import { type Watched, watchRun } from "./watch-run.ts";

type Result = IteratorResult<RunEvent> | Promise<IteratorResult<RunEvent>>;

/** A call to `next()` that is waiting for an event. */
type Reader = { resolve(result: Result): void; reject(error: unknown): void };

const done = { done: true, value: undefined } as const;

/** About how many characters may be queued for a slow reader. Each event counts as its text plus `overhead`. */
const [mostWaiting, overhead] = [256_000, 100];

/**
 * Streams the public events of a run and its descendants, after the one with the id `after`. This is a plain queue,
 * since a generator would cost several promises for each delta. When its reader falls far behind, it stops watching the
 * run, and reads on from the store once the queue is empty.
 */
export function eventStream(watched: Watched, after: number, follow: boolean): AsyncIterableIterator<RunEvent> {
  const parents = new Map<string, string>();
  const project = publicEvents();
  const readers: Reader[] = [];
  let queue: RunEvent[] = [];
  let head = 0;
  let waiting = 0;
  let lastSeq: number | undefined;
  let stop: (() => void) | undefined;
  let ending: { failure?: { error: unknown } } | undefined;

  const resultOf = (value: RunEvent): Result => (needsBytes(value) ? loaded(watched, value) : { done: false, value });
  const push = (value: RunEvent): void => {
    if (parents.has(value.runId)) value.parentRunId = parents.get(value.runId);
    const reader = readers.shift();
    if (reader) reader.resolve(resultOf(value));
    else queue.push(value);
  };
  const finish = (failure?: { error: unknown }): void => {
    ending = { failure };
    for (const reader of readers.splice(0)) {
      if (failure) reader.reject(failure.error);
      else reader.resolve(done);
    }
  };
  const live = new ReaderText(watched.context.clock, push);
  const weigh = ({ length }: string): void => {
    waiting = head < queue.length ? waiting + length + overhead : 0;
    if (waiting <= mostWaiting) return;
    stop?.();
    stop = undefined;
  };
  const watch = (): void => {
    waiting = 0;
    stop = watchRun(watched, {
      from: lastSeq === undefined ? undefined : { seq: lastSeq, descendants: parents.keys() },
      onEntry({ text, seq, run, parent, event: stored }) {
        lastSeq = seq;
        if (parent !== undefined) parents.set(run, parent);
        const event = stored && orDamaged({ session: watched.session, seq }, () => project(stored, seq));
        if (!event) return;
        live.onEvent(event, seq <= after);
        if (seq <= after) return;
        // The data is copied, so that a reader who changes an event cannot change the run.
        event.data = copyJson(event.data);
        push(event);
        weigh(text);
      },
      onDelta(delta) {
        live.onDelta(delta);
        weigh(delta.text);
      },
      storedOnly: !follow,
      onEnd: finish,
    });
  };
  watch();

  return {
    [Symbol.asyncIterator]() {
      return this;
    },
    next() {
      const value = queue[head];
      if (value) {
        if (++head === queue.length) [queue, head] = [[], 0];
        return Promise.resolve(resultOf(value));
      }
      if (!ending && !stop) watch();
      if (!ending) return new Promise((resolve, reject) => readers.push({ resolve, reject }));
      return ending.failure ? Promise.reject(ending.failure.error) : Promise.resolve(done);
    },
    async return() {
      stop?.();
      queue = [];
      finish();
      return done;
    },
  };
}

/** An event gets the bytes of its attachments only when its reader asks for it, so that none wait in the queue. */
async function loaded({ context: { store }, runId }: Watched, event: RunEvent): Promise<IteratorResult<RunEvent>> {
  return { done: false, value: await eventWithBytes(store, await runRow(store, runId), event) };
}
