import {
  BelayError,
  type Interrupt,
  type ModelRequest,
  type Outcome,
  type RunEvent,
  type RunInfo,
  type RunNode,
  type RunRow,
  type Store,
} from "@agent/contracts";
import { readOnly } from "../core/errors.ts";
import { isAtRest, recordOf, runRow } from "../journal/index-rows.ts";
import { actionsOf } from "../journal/stored-receipt.ts";
import { readRecording, requestAt } from "../replay/recording.ts";
import { explain } from "../views/explain.ts";
import { eventStream } from "./event-stream.ts";
import { type Watched, watchRun } from "./watch-run.ts";

/** A stored run. It advances whether or not anyone reads it. */
export type RunHandle<T = string> = {
  readonly id: string;
  readonly session: string;
  /** Stored events from the start, or after the one with that id, then live ones up to the outcome, unless `follow` is false. */
  events(options?: { after?: string; follow?: boolean }): AsyncIterableIterator<RunEvent>;
  /** Resolves when the run ends or pauses. Rejects only if it cannot be driven or read here, as when the disk is full. */
  outcome(): Promise<Outcome<T>>;
  /** Where the run stands now, without waiting. */
  info(): Promise<RunInfo>;
  /** All that has happened so far, as a tree. */
  explain(): Promise<RunNode>;
  /** Exactly what the model was given in the last attempt at a step, of this run or of the descendant `child`. */
  request(step: number, options?: { child?: string }): Promise<ModelRequest>;
};

export function runHandle(watched: Watched): RunHandle {
  const { sessions, session, runId } = watched;
  const { store, assertOpen } = watched.context;
  const info = async (): Promise<RunInfo> => infoOf(store, await runRow(store, runId), sessions.willBeDriven(session));
  return {
    id: runId,
    session,
    info,
    explain: async () => explain(store, await runRow(store, runId)),
    request: async (step, { child } = {}) =>
      requestAt(await readRecording(store, await runRow(store, runId)), { step, child }),
    events({ after = "0", follow = true } = {}) {
      assertOpen();
      if (!/^\d+$/.test(after)) {
        const message = `"${after}" is not an event id. Give the id of the last event that you read.`;
        throw new BelayError("invalid_input", message);
      }
      return eventStream(watched, Number(after), follow);
    },
    async outcome() {
      assertOpen();
      // Another process may set the run going again between its end and the reading of its row.
      for (;;) {
        await new Promise<void>((resolve, reject) => {
          watchRun(watched, { onEnd: (failure) => (failure ? reject(failure.error) : resolve()) });
        });
        const latest = await info();
        const outcome = outcomeOf(latest);
        if (outcome) return outcome;
        if (latest.imported) throw readOnly(session);
      }
    },
  };
}

/** The row, corrected for what can change without a change of status. */
export async function infoOf(store: Store, row: RunRow, willBeDriven: boolean): Promise<RunInfo> {
  const record = recordOf(row);
  const { info } = record;
  const interrupts: Interrupt[] = [];
  for (const interrupt of info.interrupts) if ((await store.interrupt(interrupt.id))?.open) interrupts.push(interrupt);
  if (interrupts.length < info.interrupts.length) {
    // The answer may have come after the row was read, and have moved the run on.
    const latest = await store.run(row.id);
    if (latest && latest.json !== row.json) return infoOf(store, latest, willBeDriven);
  }
  const stalled = !isAtRest(info.status) && !info.imported && !willBeDriven && !(await store.head(row.session))?.leased;
  return { ...info, interrupts, actions: await actionsOf(store, record), ...(stalled && { stalled }) };
}

function outcomeOf(info: RunInfo): Outcome | undefined {
  const { agent, scope, traceId, title, createdAt, updatedAt, stalled, imported, ...outcome } = info;
  return isAtRest(info.status) ? (outcome as Outcome) : undefined;
}
