import { AsyncLocalStorage } from "node:async_hooks";

// Tracks, across awaits, whether code is running inside a flow's step. An AsyncLocalStorage slows every promise in the
// process, so this one is switched off whenever no step is running.
const current = new AsyncLocalStorage<{ flow: object; isRunning: boolean }>();
let running = 0;

/** Runs a step's code, during which `isInStepOf(flow)` is true. */
export async function asStepOf<Value>(flow: object, work: () => Value): Promise<Value> {
  const step = { flow, isRunning: true };
  running++;
  try {
    return await current.run(step, work);
  } finally {
    step.isRunning = false;
    if (--running === 0) current.disable();
  }
}

export function isInStepOf(flow: object): boolean {
  const step = current.getStore();
  return step?.flow === flow && step.isRunning;
}
