import { changes } from "./client.ts";

/**
 * Waits until `ms` have passed, something has changed on the server, or the signal aborts. The time does not end the
 * wait while the tab is hidden, or if `ms` is undefined.
 */
export function waitForChange(ms: number | undefined, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve();
    const wake = (): void => {
      clearTimeout(timer);
      stopListening();
      signal.removeEventListener("abort", wake);
      document.removeEventListener("visibilitychange", wake);
      resolve();
    };
    const wakeIfSeen = (): void => (document.hidden ? document.addEventListener("visibilitychange", wake) : wake());
    const timer = ms === undefined ? undefined : setTimeout(wakeIfSeen, ms);
    const stopListening = changes.listen(wake);
    signal.addEventListener("abort", wake);
  });
}
