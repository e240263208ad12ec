import { longestTimerMs } from "@agent/contracts";

/**
 * How work under a deadline ended. If it timed out or was cancelled, `late` resolves when the work really ends, and
 * never rejects.
 */
export type Bounded<T> = Settled<T> | { status: "timeout" | "cancelled"; late: Promise<Settled<T>> };
export type Settled<T> = { status: "returned"; value: T } | { status: "threw"; error: unknown };

/**
 * Runs `work` until it settles, `timeoutMs` pass or `signal` aborts, even if the work ignores the signal it is given.
 * The work can move its deadline with `restart`, to that many milliseconds from now. Never rejects, and leaves no timer
 * or listener behind.
 */
export function withDeadline<T>(
  timeoutMs: number,
  signal: AbortSignal,
  work: (signal: AbortSignal, restart: (ms: number) => void) => T | Promise<T>,
): Promise<Bounded<T>> {
  if (signal.aborted) {
    return Promise.resolve({ status: "cancelled", late: Promise.resolve({ status: "threw", error: signal.reason }) });
  }
  return new Promise((resolve) => {
    const inner = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    let isOver = false;
    const finish = (result: Bounded<T>): void => {
      isOver = true;
      clearTimeout(timer);
      signal.removeEventListener("abort", cancel);
      resolve(result);
    };
    const abandon = (status: "timeout" | "cancelled", reason: unknown): void => {
      // `settled` is read later, because the work may abort the outer signal before that variable is assigned.
      finish({ status, late: Promise.resolve().then(() => settled) });
      inner.abort(reason);
    };
    const cancel = (): void => abandon("cancelled", signal.reason);
    const expire = (): void => abandon("timeout", new DOMException(`Timed out after ${timeoutMs} ms.`, "TimeoutError"));
    const restart = (ms: number): void => {
      clearTimeout(timer);
      if (!isOver) timer = setTimeout(expire, Math.min(ms, longestTimerMs));
    };
    restart(timeoutMs);
    signal.addEventListener("abort", cancel);
    const settled = settle(() => work(inner.signal, restart));
    void settled.then(finish);
  });
}

async function settle<T>(work: () => T | Promise<T>): Promise<Settled<T>> {
  try {
    return { status: "returned", value: await work() };
  } catch (error) {
    return { status: "threw", error };
  }
}
