import { parseJson, type RunAction } from "@agent/contracts";
import { hasEnded } from "../../core/phases.ts";
import type { SessionState } from "../../core/state.ts";
import { unknownOutcomesIn } from "../unknown-outcomes/state.ts";
import { actionsIn } from "./receipt.ts";
import type { ReceiptRun } from "./receipt-state.ts";

/** The conversation's actions that are not in the run's own receipt. The state keeps no failed ones. */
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
