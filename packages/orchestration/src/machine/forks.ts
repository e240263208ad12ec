import type { PreparedCall } from "@agent/contracts";
import type { EventOf } from "../journal/events.ts";
import { historyOf } from "./history.ts";
import type { Run, SessionState } from "./state.ts";

export function forked(state: SessionState, { conversation }: EventOf<"session.forked">): SessionState {
  return { ...state, ...conversation, history: historyOf([...conversation.history]), origin: "fork" };
}

/** What a run takes over from the one that it was forked from, as it starts. `flow` is set if it is one. */
export function inheritance({ fork }: Run, flow: Run["flow"]): Partial<Run> {
  if (!fork) return {};
  const { step, settled = [], hasCalled = false, board } = fork;
  const shared = { fork: undefined, board };
  if (flow) return { ...shared, steps: settled.length, flow: { ...flow, settled: historyOf([...settled]) } };
  return { ...shared, steps: step - 1, hasCalled, hasRecalled: step > 1 };
}

/** Why the call must be approved, if it is for being in a fork. */
export function forkNote({ origin }: SessionState, { effect }: PreparedCall): string | undefined {
  if (origin !== "fork" || effect === "read") return undefined;
  return "This is a fork, and the run that it came from may already have made this change.";
}
