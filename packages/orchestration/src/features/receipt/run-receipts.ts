import { parseJson, type RunAction } from "@agent/contracts";
import { findRun } from "../../core/lookups.ts";
import { hasEnded } from "../../core/phases.ts";
import { type SessionState, withRun } from "../../core/state.ts";
import { unknownOutcomesIn } from "../unknown-outcomes/state.ts";
import { actionsIn, emptyReceipt, type ReceiptRun, receiptAfter } from "./receipt.ts";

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

/**
 * The conversation's actions that are not in the run's own receipt. Failed ones are missing, since the state does not
 * keep them.
 */
export function earlierActions(state: SessionState, run: ReceiptRun): RunAction[] {
  const waiting = state.runs
    .filter(({ phase }) => !hasEnded(phase))
    .flatMap(({ receipt }: ReceiptRun) => actionsIn(receipt));
  const all: RunAction[] = [
    ...state.conversation.writes.map(({ call, tool, input, status }) => ({
      callId: call,
      tool,
      input: parseJson(input) ?? input,
      status,
    })),
    ...waiting.filter(({ status }) => status === "pending"),
    ...unknownOutcomesIn(state).map(({ call, tool, input }) => ({
      callId: call,
      tool,
      input,
      status: "unknown" as const,
    })),
  ];
  const own = new Set(actionsIn(run.receipt).map(({ callId }) => callId));
  return [...new Map(all.map((action) => [action.callId, action])).values()].filter(({ callId }) => !own.has(callId));
}
