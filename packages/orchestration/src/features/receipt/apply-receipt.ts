import { findRun, type SessionState, withRun } from "../../core/state.ts";
import { emptyReceipt, receiptAfter } from "./receipt.ts";
import type { ReceiptRun } from "./receipt-state.ts";

/** Enters the event in the receipt of its run, and in those of the runs above it. */
export function withReceipts(before: SessionState, event: { type: string; run: string }): SessionState {
  let state = before;
  let run: ReceiptRun | undefined;
  for (run = findRun(state, event.run); run; run = run.parent && findRun(state, run.parent.run)) {
    const receipt = receiptAfter(run.receipt ?? emptyReceipt, event);
    if (receipt === (run.receipt ?? emptyReceipt)) break;
    state = withRun(state, run, { receipt });
  }
  return state;
}
