import { untilAborted } from "../until-aborted.ts";

export type SharedWork<T> = (key: string, signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>) => Promise<T>;

type Job<T> = { result: Promise<T>; stop: AbortController; callers: number; done: boolean };

/**
 * Runs one `work` per key, and remembers a success but not a failure.
 * A caller that aborts leaves at once; the work is aborted only when its last caller has left.
 */
export function sharedWork<T>(): SharedWork<T> {
  const jobs = new Map<string, Job<T>>();
  return async (key, signal, work) => {
    signal.throwIfAborted();
    let job = jobs.get(key);
    if (job === undefined) {
      const stop = new AbortController();
      job = { result: work(stop.signal), stop, callers: 0, done: false };
      jobs.set(key, job);
    }
    job.callers++;
    try {
      const value = await untilAborted(job.result, signal);
      job.done = true;
      return value;
    } finally {
      if (--job.callers === 0 && !job.done) {
        jobs.delete(key);
        job.stop.abort();
      }
    }
  };
}
