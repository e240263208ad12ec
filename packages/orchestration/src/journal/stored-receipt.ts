import { copyJson, type RunAction, type RunInfo, type Store } from "@agent/contracts";
import { findRun } from "../core/lookups.ts";
import { usageAfter } from "../features/budget/usage.ts";
import {
  actionsIn,
  canStillChange,
  emptyReceipt,
  type Receipt,
  type ReceiptRun,
  receiptAfter,
} from "../features/receipt/receipt.ts";
import type { JournalEvent } from "../machine/features.ts";
import { familyFilter } from "./codec.ts";
import { readKnownEvents } from "./pages.ts";
import { recentState } from "./recent-states.ts";

// A run's index row holds its actions, so that lists and outcomes read no journal. Where the row cannot, they are
// read from the run's events. So is all that a running run has done since its row was written.

/**
 * The most characters of actions in a row. A row is written again at each pause, so a long list would make storage
 * quadratic.
 */
const longestInRow = 8_000;

/**
 * The actions to store in a run's row. Undefined if they are too long, or could change without the row being written
 * again.
 */
export function actionsForRow(receipt: Receipt | undefined): RunAction[] | undefined {
  if (canStillChange(receipt)) return undefined;
  const actions = actionsIn(receipt);
  // No action is shorter than 40 characters, so a long list need not be written out to be measured.
  if (actions.length * 40 > longestInRow) return undefined;
  return JSON.stringify(actions).length <= longestInRow ? actions : undefined;
}

/** `firstSeq` is the run's first event, and `seq` the one at which the row was written. */
type Row = {
  info: Pick<RunInfo, "runId" | "session" | "status" | "usage"> & { actions?: RunAction[] };
  firstSeq: number;
  seq: number;
};

/** The parts of a run's info that change without its row being written again. */
type Progress = Pick<RunInfo, "actions" | "usage" | "cancelling">;

/** A run's progress. It is read from its events if its row has no actions, or if it is running and the row may be behind. */
export async function progressOf(store: Store, { info, firstSeq, seq: rowSeq }: Row): Promise<Progress> {
  const { runId, session, status, actions } = info;
  let { usage } = info;
  const isRunning = status === "running";
  if (actions && !isRunning) return { actions, usage };

  const recent = isRunning ? undefined : (await recentState(store, session))?.state;
  const run: ReceiptRun | undefined = recent?.seq === rowSeq ? findRun(recent, runId) : undefined;
  if (run && !canStillChange(run.receipt)) return { actions: copyJson(actionsIn(run.receipt)), usage };

  const isOfFamily = familyFilter(runId);
  let receipt = emptyReceipt;
  const marks: Pick<RunInfo, "cancelling"> = {};
  const take = (event: JournalEvent, seq: number): void => {
    if (!isOfFamily(event)) return;
    receipt = receiptAfter(receipt, event);
    if (isRunning && seq > rowSeq) usage = usageAfter(usage, event);
    const isCancellation = event.type === "run.stopping" && event.ending.status === "cancelled";
    if (isRunning && isCancellation && event.run === runId) marks.cancelling = true;
  };
  await readKnownEvents(store, session, { after: firstSeq - 1, until: rowSeq }, take);
  if (isRunning || canStillChange(receipt)) await readKnownEvents(store, session, { after: rowSeq }, take);
  return { actions: actionsIn(receipt), usage, ...marks };
}
