import {
  BelayError,
  type ModelRequest,
  type Outcome,
  type RunEvent,
  type RunInfo,
  type RunNode,
  type RunRow,
  type Store,
} from "@agent/contracts";
import { readOnly } from "../core/errors.ts";
import { withBytes } from "../features/attachments/load.ts";
import { isAtRest, recordOf, runRow } from "../journal/index-rows.ts";
import { openInterruptsOf } from "../journal/open-interrupts.ts";
import { storeFailure } from "../journal/store-failure.ts";
import { progressOf } from "../journal/stored-receipt.ts";
import { readRecording, requestAt } from "../replay/recording.ts";
import { explain } from "../views/explain.ts";
import { eventStream } from "./event-stream.ts";
import { aboutStoredRun } from "./run-errors.ts";
import { type Watched, watchRun } from "./watch-run.ts";

/**
 * A stored run, as `runtime.start`, `runtime.resume` and the like give it. The run goes on whether or not anyone reads
 * the handle. Its methods' errors have the run's id as `runId`. `T` is the type of the run's output.
 *
 * @example
 * ```ts
 * import type { RunHandle } from "belay-agent";
 *
 * declare const run: RunHandle;
 * for await (const event of run.events()) {
 *   if (event.type === "text.delta") process.stdout.write(event.data.text);
 * }
 * const outcome = await run.outcome();
 * if (outcome.status === "paused") console.log(outcome.interrupts);
 * ```
 */
export type RunHandle<T = string> = {
  /** The run's id, by which any process on the same store can find, resume or cancel it. */
  readonly id: string;
  /** The id of the session that the run is in. Start another run with it to continue the conversation. */
  readonly session: string;
  /**
   * Streams the events of the run and its descendants: first those that are stored, then new ones and live text, until
   * the run ends or pauses. Leaving the loop early does not stop the run.
   */
  events(options?: {
    /** The `id` of the last event that you read, to go on from there. By default the stream starts at the beginning. */
    after?: string;
    /** If false, the stream ends after the events that are stored now. The default is true. */
    follow?: boolean;
  }): AsyncIterableIterator<RunEvent>;
  /**
   * Resolves when the run ends or pauses. A run that fails or is cancelled resolves too, so check `status`. Rejects
   * only if the run cannot be driven or read here, as when the runtime is closed or the store has been failing for 10
   * seconds. The run goes on by itself once the store works again, and this can then be called again.
   */
  outcome(): Promise<Outcome<T>>;
  /** The run's status, usage, open interrupts and actions as they are now. It does not wait for the run. */
  info(): Promise<RunInfo>;
  /** All that the run has done so far, as a tree of its steps, model calls, tool calls, interrupts and child runs. */
  explain(): Promise<RunNode>;
  /**
   * Exactly what the model was sent in the last attempt at a step, rebuilt from the journal. Steps count from 1.
   * Rejects with `unknown_step` if the run never came to that step, or is a flow.
   */
  request(
    step: number,
    options?: {
      /** The id of a descendant run, to get a step of that run instead. */
      child?: string;
    },
  ): Promise<ModelRequest>;
};

/** Makes a handle for a stored run. The handle holds nothing until one of its methods is called. */
export function runHandle(watched: Watched): RunHandle {
  const { sessions, session, runId } = watched;
  const { store } = watched.context;
  const assertOpen = (): void => {
    try {
      watched.context.assertOpen();
    } catch (error) {
      throw aboutStoredRun(error, watched);
    }
  };
  const fromRow = <T>(read: (row: RunRow) => Promise<T>): Promise<T> =>
    runRow(store, runId)
      .then(read)
      .catch((error) => Promise.reject(aboutStoredRun(storeFailure(error), watched)));
  const info = (): Promise<RunInfo> =>
    fromRow(async (row) => withBytes(store, row, await infoOf(store, row, sessions.willBeDriven(session))));
  return {
    id: runId,
    session,
    info,
    explain: () => fromRow((row) => explain(store, row)),
    request: (step, { child } = {}) =>
      fromRow(async (row) => withBytes(store, row, await requestAt(await readRecording(store, row), { step, child }))),
    events({ after = "0", follow = true } = {}) {
      assertOpen();
      if (!/^\d+$/.test(after)) {
        const message = `"${after}" is not an event id. Give the id of the last event that you read.`;
        throw new BelayError("invalid_input", message, { runId, session });
      }
      return eventStream(watched, Number(after), follow);
    },
    async outcome() {
      assertOpen();
      // Another process may resume the run after it has stopped and before its row is read. It is then watched again.
      for (;;) {
        await new Promise<void>((resolve, reject) => {
          watchRun(watched, { onEnd: (failure) => (failure ? reject(failure.error) : resolve()) });
        });
        const latest = await info();
        const outcome = outcomeOf(latest);
        if (outcome) return outcome;
        if (latest.imported) throw aboutStoredRun(readOnly(session), watched);
      }
    },
  };
}

/**
 * What a run's index row says, brought up to date: interrupts close and drivers stop without the row being written
 * again. `willBeDriven` means that this process will see to the session, so the run is not stalled.
 */
export async function infoOf(store: Store, row: RunRow, willBeDriven: boolean): Promise<RunInfo> {
  const record = recordOf(row);
  const { info, consolidates } = record;
  const interrupts = await openInterruptsOf(store, record);
  if (record.hasManyInterrupts ? interrupts.length === 0 : interrupts.length < info.interrupts.length) {
    // The answer may have come after the row was read, and have moved the run on.
    const latest = await store.run(row.id);
    if (latest && latest.json !== row.json) return infoOf(store, latest, willBeDriven);
  }
  const stalled = !isAtRest(info.status) && !info.imported && !willBeDriven && !(await store.head(row.session))?.leased;
  const marks = { ...(stalled && { stalled }), ...(consolidates && { consolidates }) };
  return { ...info, interrupts, ...(await progressOf(store, record)), ...marks };
}

function outcomeOf(info: RunInfo): Outcome | undefined {
  const { agent, scope, user, traceId, title, createdAt, updatedAt, stalled, imported, consolidates, ...outcome } =
    info;
  return isAtRest(info.status) ? (outcome as Outcome) : undefined;
}
