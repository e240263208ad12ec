import { parseJson, type RunAction } from "@agent/contracts";
import { hasEnded } from "../../machine/phases.ts";
import type { Run, SessionState } from "../../machine/state.ts";
import { actionsIn } from "./receipt.ts";

/** The conversation's actions that are not in the run's own receipt. The state keeps no failed ones. */
export function earlierActions({ writes, doubts, runs }: SessionState, run: Run): RunAction[] {
  const waiting = runs.filter(({ phase }) => !hasEnded(phase)).flatMap(({ receipt }) => actionsIn(receipt));
  const all: RunAction[] = [
    ...writes.map(({ call, tool, input, status }) => ({
      callId: call,
      tool,
      input: parseJson(input) ?? input,
      status,
    })),
    ...waiting.filter(({ status }) => status === "pending"),
    ...doubts.map(({ call, tool, input }) => ({ callId: call, tool, input, status: "unknown" as const })),
  ];
  const own = new Set(actionsIn(run.receipt).map(({ callId }) => callId));
  return [...new Map(all.map((action) => [action.callId, action])).values()].filter(({ callId }) => !own.has(callId));
}
