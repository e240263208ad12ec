import { useEffect, useRef, useState } from "preact/hooks";
import { type ApiError, asApiError, changes } from "./client.ts";
import { waitForChange } from "./wait-for-change.ts";

/** After a failure, `value` is the last that was loaded. */
export type Resource<Value> = { value?: Value; error?: ApiError; reload(): void };

/** Loads when `key` changes, after each change to the server, and again after `pollMs`, if that gives a time. */
export function useResource<Value>(
  key: string,
  load: (signal: AbortSignal) => Promise<Value>,
  pollMs: (value: Value) => number | undefined = () => undefined,
): Resource<Value> {
  const [state, setState] = useState<{ key: string; value?: Value; error?: ApiError }>({ key });
  const [round, setRound] = useState(0);
  const latest = useRef({ load, pollMs });
  latest.current = { load, pollMs };

  useEffect(() => {
    const stopping = new AbortController();
    const { signal } = stopping;
    let isOld = false;
    const stopListening = changes.listen(() => {
      isOld = true;
    });
    const loadOnce = async (): Promise<number | undefined> => {
      try {
        const value = await latest.current.load(signal);
        if (!signal.aborted) setState({ key, value });
        return latest.current.pollMs(value);
      } catch (thrown) {
        const error = asApiError(thrown);
        if (!signal.aborted) setState((was) => ({ key, value: was.key === key ? was.value : undefined, error }));
        return error.isTransient ? 5000 : undefined;
      }
    };
    void (async () => {
      while (!signal.aborted) {
        isOld = false;
        const waitMs = await loadOnce();
        if (!isOld) await waitForChange(waitMs, signal);
      }
    })();
    return () => {
      stopping.abort();
      stopListening();
    };
  }, [key, round]);

  return { ...(state.key === key && state), reload: () => setRound((count) => count + 1) };
}
