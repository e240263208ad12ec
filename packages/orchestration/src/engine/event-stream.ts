import type { RunEvent } from "@agent/contracts";
import { decode } from "../journal/codec.ts";
import { iso, publicEvents } from "./public-events.ts";
import { type Watched, watchRun } from "./watch-run.ts";

type Reader = { resolve(result: IteratorResult<RunEvent>): void; reject(error: unknown): void };

const done = { done: true, value: undefined } as const;

/** The public events of a run and its descendants, after the one with id `after`. A plain queue, since a generator costs several promises a delta. */
export function eventStream(watched: Watched, after: number, follow: boolean): AsyncIterableIterator<RunEvent> {
  const { session } = watched;
  const parents = new Map<string, string>();
  const project = publicEvents();
  const readers: Reader[] = [];
  let queue: RunEvent[] = [];
  let head = 0;
  let ending: { failure?: { error: unknown } } | undefined;

  const push = (value: RunEvent): void => {
    if (parents.has(value.runId)) value.parentRunId = parents.get(value.runId);
    const reader = readers.shift();
    if (reader) reader.resolve({ done: false, value });
    else queue.push(value);
  };
  const finish = (failure?: { error: unknown }): void => {
    ending = { failure };
    for (const reader of readers.splice(0)) {
      if (failure) reader.reject(failure.error);
      else reader.resolve(done);
    }
  };
  const stop = watchRun(watched, {
    onEntry({ text, seq, run, parent }) {
      if (parent !== undefined) parents.set(run, parent);
      // Read from the text, so that a reader who changes an event cannot change the run.
      const stored = decode(text, { session, seq });
      const event = stored && project(stored, seq);
      if (event && seq > after) push(event);
    },
    onDelta: ({ type, text, run: runId }) =>
      push({ type: type === "text" ? "text.delta" : "reasoning.delta", at: iso(Date.now()), runId, data: { text } }),
    storedOnly: !follow,
    onEnd: finish,
  });

  return {
    [Symbol.asyncIterator]() {
      return this;
    },
    next() {
      const value = queue[head];
      if (value) {
        if (++head === queue.length) [queue, head] = [[], 0];
        return Promise.resolve({ done: false, value });
      }
      if (!ending) return new Promise((resolve, reject) => readers.push({ resolve, reject }));
      return ending.failure ? Promise.reject(ending.failure.error) : Promise.resolve(done);
    },
    async return() {
      stop();
      queue = [];
      finish();
      return done;
    },
  };
}
