import { AsyncResource } from "node:async_hooks";
import type { Run } from "../core/state.ts";

// One driver serves all the runs of a session, and timers and queues serve all sessions. Left alone, Node would give a
// run's code the AsyncLocalStorage stores of whichever caller first set those going. So shared work runs in an empty
// context, and a run's own code is called in the context that is kept for that run.

/** Calls `work` with the stores that every AsyncLocalStorage had at some earlier time, or with none. */
export type AsyncContext = <T>(work: () => T) => T;

/** Calls `work` so that no AsyncLocalStorage has a store, in it or in anything that it starts. */
export function withoutAsyncContext<T>(work: () => T): T {
  return emptyContext()(work);
}

/** The contexts of one session's top-level runs. A child run has its root's. */
export class AsyncContexts {
  readonly #byRun = new Map<string, AsyncContext>();

  /** Keeps the current context for this run. */
  keep(runId: string): void {
    this.#byRun.set(runId, contextOf(new AsyncResource("BelayRun")));
  }

  forget(runId: string): void {
    this.#byRun.delete(runId);
  }

  /** The context that is kept for this run, or else an empty one. A late result can be of a run that is gone. */
  of(run: Run | undefined): AsyncContext {
    if (!run) return withoutAsyncContext;
    const runId = run.parent?.root ?? run.id;
    const context = this.#byRun.get(runId) ?? emptyContext();
    this.#byRun.set(runId, context);
    return context;
  }
}

/**
 * Node has no function for leaving every AsyncLocalStorage, and a snapshot taken on import would not do, since Belay
 * may be imported during a request. But an AsyncResource holds its stores under symbols, one for each store up to Node
 * 22 and one for all of them from Node 24, so a resource that keeps only its bookkeeping has none.
 */
function emptyContext(): AsyncContext {
  const resource = new AsyncResource("BelayRun");
  for (const key of Object.getOwnPropertySymbols(resource))
    if (!/async_id|destroyed/.test(String(key))) Reflect.set(resource, key, undefined);
  return contextOf(resource);
}

function contextOf(resource: AsyncResource): AsyncContext {
  return (work) => resource.runInAsyncScope(work);
}
