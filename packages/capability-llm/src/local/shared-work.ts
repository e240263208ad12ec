import { untilAborted } from "../until-aborted.ts";

export type SharedWork<T> = (key: string, signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>) => Promise<T>;

type Flight<T> = { result: Promise<T>; stop: AbortController; callers: number; done: boolean };

/**
 * Runs one `work` per key, and remembers a success but not a failure.
 * A caller that aborts leaves at once; the work is aborted only when its last caller has left.
 */
export function sharedWork<T>(): SharedWork<T> {
  const flights = new Map<string, Flight<T>>();
  return async (key, signal, work) => {
    signal.throwIfAborted();
    let flight = flights.get(key);
    if (flight === undefined) {
      const stop = new AbortController();
      flight = { result: work(stop.signal), stop, callers: 0, done: false };
      flights.set(key, flight);
    }
    flight.callers++;
    try {
      const value = await untilAborted(flight.result, signal);
      flight.done = true;
      return value;
    } finally {
      if (--flight.callers === 0 && !flight.done) {
        flights.delete(key);
        flight.stop.abort();
      }
    }
  };
}
