import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { codeGuest } from "./code-guest.ts";
import { type CodeEnding, codeWorker, type WorkerJob, type WorkerMessage } from "./code-worker.ts";
import { Slots } from "./slots.ts";

export type CodeLimits = { timeoutMs: number; memoryMb: number; maxOutputChars: number };

/** `busy`: no worker came free within `longestWaitMs`, and nothing ran. */
export type Evaluation = { printed: string; ending: CodeEnding | { type: "busy" } };

export const longestWaitMs = 600_000;

/** For the whole process. More than one to a core would spend each other's time. */
export const mostWorkers = Math.min(4, availableParallelism());
const slots = new Slots(mostWorkers);

/** Runs JavaScript in a world of its own. Its time starts when it does. Settles only once its thread has ended. */
export async function evaluateCode(code: string, limits: CodeLimits, signal: AbortSignal): Promise<Evaluation> {
  signal.throwIfAborted();
  const waiting = new AbortController();
  const giveUp = (): void => waiting.abort();
  const timer = setTimeout(giveUp, longestWaitMs);
  signal.addEventListener("abort", giveUp);
  try {
    return await slots.run(() => inWorker(code, limits, signal), waiting.signal);
  } catch (error) {
    signal.throwIfAborted();
    if (error === waiting.signal.reason) return { printed: "", ending: { type: "busy" } };
    throw error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", giveUp);
  }
}

function inWorker(code: string, { timeoutMs, ...limits }: CodeLimits, signal: AbortSignal): Promise<Evaluation> {
  signal.throwIfAborted();
  const source = `import { createRequire } from "node:module";
    import { parentPort, workerData } from "node:worker_threads";
    await (${codeWorker})(workerData, parentPort, createRequire(${JSON.stringify(import.meta.url)}));`;
  const worker = new Worker(new URL(`data:text/javascript,${encodeURIComponent(source)}`), {
    workerData: { code, guest: String(codeGuest), ...limits } satisfies WorkerJob,
    // The parent's flags and preloads are not meant for this thread, and some would keep it from starting.
    execArgv: [],
    env: {},
    // WebAssembly's frames go on this stack, which has to outlast QuickJS's own.
    resourceLimits: { stackSizeMb: 32 },
  });

  return new Promise((resolve, reject) => {
    let printed = "";
    let ending: CodeEnding | undefined;
    let failure: unknown = new Error("The sandbox ended without a result.");
    let deadline: NodeJS.Timeout | undefined;
    // QuickJS's interrupt handler is not called during a slow built-in.
    const stop = (): void => void worker.terminate();
    const expire = (): void => {
      ending ??= { type: "limit", limit: "time" };
      stop();
    };
    signal.addEventListener("abort", stop);
    worker.on("message", (message: WorkerMessage) => {
      if (message.type === "started") deadline = setTimeout(expire, timeoutMs);
      else if (message.type === "printed") printed += message.text;
      else ending = message;
    });
    worker.on("error", (error) => {
      failure = error;
    });
    // Node delivers every message before this.
    worker.on("exit", () => {
      clearTimeout(deadline);
      signal.removeEventListener("abort", stop);
      if (ending) resolve({ printed, ending });
      else reject(failure);
    });
  });
}
