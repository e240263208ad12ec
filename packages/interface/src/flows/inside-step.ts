import { AsyncLocalStorage } from "node:async_hooks";
import type { ToolContext } from "@agent/contracts";

// Tracks, across awaits, whether code is running inside a flow's step. An AsyncLocalStorage slows every promise in the
// process, so this one is switched off whenever no step is running.
const current = new AsyncLocalStorage<{ flow: object; context: ToolContext; isRunning: boolean }>();
let running = 0;

/** Runs a step's code, during which `stepOf(flow)` gives its context. */
export async function asStepOf<Value>(flow: object, context: ToolContext, work: () => Value): Promise<Value> {
  const step = { flow, context, isRunning: true };
  running++;
  try {
    return await current.run(step, work);
  } finally {
    step.isRunning = false;
    if (--running === 0) current.disable();
  }
}

export function stepOf(flow: object): ToolContext | undefined {
  const step = current.getStore();
  return step?.flow === flow && step.isRunning ? step.context : undefined;
}
