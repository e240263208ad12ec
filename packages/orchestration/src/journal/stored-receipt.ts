import { copyJson, type RunAction, type RunInfo, type Store } from "@agent/contracts";
import { findRun } from "../core/lookups.ts";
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
// read from the run's events.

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
  info: Pick<RunInfo, "runId" | "session" | "status"> & { actions?: RunAction[] };
  firstSeq: number;
  seq: number;
};

/**
 * A run's actions. They are read from its events if its row has none, or if it is running and the row may be behind.
 */
export async function actionsOf(store: Store, { info, firstSeq, seq: rowSeq }: Row): Promise<RunAction[]> {
  const { runId, session, status, actions } = info;
  if (actions && status !== "running") return actions;

  const recent = (await recentState(store, session))?.state;
  const run: ReceiptRun | undefined = recent?.seq === rowSeq ? findRun(recent, runId) : undefined;
  if (run && !canStillChange(run.receipt)) return copyJson(actionsIn(run.receipt));

  const isOfFamily = familyFilter(runId);
  let receipt = emptyReceipt;
  const take = (event: JournalEvent): void => {
    if (isOfFamily(event)) receipt = receiptAfter(receipt, event);
  };
  await readKnownEvents(store, session, { after: firstSeq - 1, until: rowSeq }, take);
  if (status === "running" || canStillChange(receipt)) await readKnownEvents(store, session, { after: rowSeq }, take);
  return actionsIn(receipt);
}
