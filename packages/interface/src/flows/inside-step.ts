import { AsyncLocalStorage } from "node:async_hooks";

// Tells a step's code from its flow's, across awaits. It slows every promise of the process, so it is on only while a step runs.
const current = new AsyncLocalStorage<{ flow: object; isRunning: boolean }>();
let running = 0;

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
