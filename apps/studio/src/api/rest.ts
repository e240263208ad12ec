import { changes } from "./client.ts";

/** Waits for `ms`, a change or an abort. Time alone does not end it while the tab is hidden, nor if `ms` is undefined. */
export function rest(ms: number | undefined, signal: AbortSignal): Promise<void> {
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
