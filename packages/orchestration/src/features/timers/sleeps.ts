import { endOfTime } from "@agent/contracts";
import { finishing } from "../../core/command.ts";
import type { NewEvent } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { callOf } from "../../core/lookups.ts";
import { type Call, type Run, withCall } from "../../core/state.ts";

// A flow's sleep is a call that runs no code and ends at a stored time.

type SleepingCall = Call & { wakesAt?: number };

/** A sleep up to this long keeps its run going. A longer one pauses the run, and holds no process. */
const longestBriefSleepMs = 60_000;

export const sleeps: Feature = {
  on: {
    "tool.started"(state, run, { call: id, at }) {
      const call: SleepingCall = callOf(run, id);
      const action = call.prepared?.action;
      if (action?.type !== "sleep") return state;
      return withCall(state, run, call, { status: "sleeping", wakesAt: Math.min(at + action.ms, endOfTime) });
    },
  },
};

export function isSleepingBriefly({ status, prepared }: Call): boolean {
  return status === "sleeping" && prepared?.action?.type === "sleep" && prepared.action.ms <= longestBriefSleepMs;
}

/** The events that end the sleeps of these runs, each with its time. */
export function wakeUps(runs: readonly Run[]): { event: NewEvent; at: number }[] {
  const found: { event: NewEvent; at: number }[] = [];
  for (const run of runs) {
    const calls: readonly SleepingCall[] = run.ending ? [] : run.calls;
    for (const call of calls)
      if (call.status === "sleeping")
        found.push({ event: finishing(run, call, { content: [], isError: false }), at: call.wakesAt ?? 0 });
  }
  return found;
}
