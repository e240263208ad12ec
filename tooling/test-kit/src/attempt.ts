import type { Clock } from "@agent/contracts";

export type Settled<T> = { status: "returned"; value: T } | { status: "threw"; error: unknown };

/** `late` settles when the abandoned work ends. */
type Abandoned<T> = { status: "timeout" | "cancelled"; late: Promise<Settled<T>> };

/** Runs `work` until it settles, `timeoutMs` pass on the clock, or `signal` aborts. Never rejects. */
export async function attempt<T>(
  { clock, timeoutMs, signal }: { clock: Clock; timeoutMs: number; signal: AbortSignal },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<Settled<T> | Abandoned<T>> {
  if (signal.aborted) return { status: "cancelled", late: new Promise(() => {}) };
  const inner = new AbortController();
  let abandon = (_: Abandoned<T>["status"]): void => {};
  const abandoned = new Promise<Abandoned<T>["status"]>((resolve) => {
    abandon = (status) => {
      resolve(status);
      inner.abort(new Error(status));
    };
  });
  const cancel = (): void => abandon("cancelled");
  const stopTimer = clock.after(timeoutMs, () => abandon("timeout"), { keepsAlive: true });
  signal.addEventListener("abort", cancel);
  const late = work(inner.signal).then(
    (value): Settled<T> => ({ status: "returned", value }),
    (error): Settled<T> => ({ status: "threw", error }),
  );
  const first = await Promise.race([abandoned, late]);
  stopTimer();
  signal.removeEventListener("abort", cancel);
  return typeof first === "string" ? { status: first, late } : first;
}
