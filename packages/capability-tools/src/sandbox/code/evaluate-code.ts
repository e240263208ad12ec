import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { CodeOutcome, WorkerJob, WorkerMessage } from "./code-worker.ts";
import { Semaphore } from "./semaphore.ts";

export type CodeLimits = { timeoutMs: number; memoryMb: number; maxOutputChars: number };

/**
 * What the code printed, and how it ended. `busy` means that no worker came free within `maxWaitMs`, so nothing
 * ran.
 */
export type Evaluation = { printed: string; outcome: CodeOutcome | { type: "busy" } };

export const maxWaitMs = 600_000;

/**
 * The limit on workers in the whole process. With more workers than cores, each would use up the others' time limits.
 */
export const maxWorkers = Math.min(4, availableParallelism());
const slots = new Semaphore(maxWorkers);

/**
 * Runs JavaScript in a fresh QuickJS instance on a worker thread. The time limit starts when the code does, not while
 * it waits for a worker. The promise settles only after the thread has ended.
 */
export async function evaluateCode(code: string, limits: CodeLimits, signal: AbortSignal): Promise<Evaluation> {
  const waiting = new AbortController();
  const timer = setTimeout(() => waiting.abort(), maxWaitMs);
  try {
    return await slots.run(() => inWorker(code, limits, signal), AbortSignal.any([signal, waiting.signal]));
  } catch (error) {
    signal.throwIfAborted();
    if (error === waiting.signal.reason) return { printed: "", outcome: { type: "busy" } };
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

async function inWorker(code: string, { timeoutMs, ...limits }: CodeLimits, signal: AbortSignal): Promise<Evaluation> {
  const { script } = await import("./code-worker.embedded.ts");
  signal.throwIfAborted();
  const worker = new Worker(script, {
    eval: true,
    workerData: { code, ...limits } satisfies WorkerJob,
    // The parent's flags and preloads are not meant for this thread, and some would keep it from starting.
    execArgv: [],
    env: {},
    // WebAssembly's frames go on the thread's stack. It must be large enough that QuickJS reaches its own stack limit
    // first.
    resourceLimits: { stackSizeMb: 32 },
  });

  return new Promise((resolve, reject) => {
    let printed = "";
    let outcome: CodeOutcome | undefined;
    let failure: unknown = new Error("The sandbox ended without a result.");
    let deadline: NodeJS.Timeout | undefined;
    // The thread is terminated, because QuickJS does not call its interrupt handler during a slow built-in function.
    const stop = (): void => void worker.terminate();
    const expire = (): void => {
      outcome ??= { type: "limit", limit: "time" };
      stop();
    };
    signal.addEventListener("abort", stop);
    worker.on("message", (message: WorkerMessage) => {
      if (message.type === "started") deadline = setTimeout(expire, timeoutMs);
      else if (message.type === "printed") printed += message.text;
      else outcome = message;
    });
    worker.on("error", (error) => {
      failure = error;
    });
    // Node delivers all of a worker's messages before its exit event.
    worker.on("exit", () => {
      clearTimeout(deadline);
      signal.removeEventListener("abort", stop);
      if (outcome) resolve({ printed, outcome });
      else reject(failure);
    });
  });
}
