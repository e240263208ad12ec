import type { JournalEvent } from "../../journal/events.ts";
import { findRun, type SessionState, withRun } from "../../machine/state.ts";
import { emptyReceipt, receiptAfter } from "./receipt.ts";

/** Enters the event in the receipt of its run, and in those of the runs above it. */
export function withReceipts(before: SessionState, event: JournalEvent): SessionState {
  let state = before;
  for (let run = findRun(state, event.run); run; run = run.parent && findRun(state, run.parent.run)) {
    const receipt = receiptAfter(run.receipt ?? emptyReceipt, event);
    if (receipt === (run.receipt ?? emptyReceipt)) break;
    state = withRun(state, run, { receipt });
  }
  return state;
}
