import { useEffect, useRef, useState } from "preact/hooks";
import { type ApiError, asApiError, changes } from "../api/client.ts";
import { inboxChanges } from "./inbox-feed.ts";

/**
 * Calls `load` at once, and again after each change to the inbox, for as long as `isWanted`. One call never overlaps or
 * cuts off another, so a busy inbox still gets loaded.
 */
export function useLive(
  load: (signal: AbortSignal) => Promise<void>,
  isWanted = true,
): { error?: ApiError; reload(): void } {
  const [error, setError] = useState<ApiError>();
  const latest = useRef({ load, reload: (): void => {} });
  latest.current.load = load;

  useEffect(() => {
    if (!isWanted) return undefined;
    const stopping = new AbortController();
    const { signal } = stopping;
    let [isLoading, isOld] = [false, false];
    let retry: ReturnType<typeof setTimeout> | undefined;
    const reload = async (): Promise<void> => {
      isOld = true;
      if (isLoading) return;
      for (isLoading = true; isOld && !signal.aborted; ) {
        isOld = false;
        clearTimeout(retry);
        const failure = await latest.current.load(signal).then(() => undefined, asApiError);
        if (signal.aborted) return;
        setError(failure);
        if (failure?.isTransient) retry = setTimeout(reload, 5000);
      }
      isLoading = false;
    };
    latest.current.reload = reload;
    const stops = [inboxChanges.listen(reload), changes.listen(reload)];
    void reload();
    return () => {
      stopping.abort();
      clearTimeout(retry);
      for (const stop of stops) stop();
    };
  }, [isWanted]);

  return { error, reload: () => latest.current.reload() };
}
