import { endOfTime } from "@agent/contracts";
import { finishing } from "../../core/command.ts";
import type { NewEvent } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { callOf, callsOf } from "../../core/lookups.ts";
import { matching, soonest } from "../../core/paged.ts";
import { type Call, type Run, type SessionState, withCall } from "../../core/state.ts";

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

const briefSleeps = matching<Call>(
  ({ status, prepared }) =>
    status === "sleeping" && prepared?.action?.type === "sleep" && prepared.action.ms <= longestBriefSleepMs,
);

export function sleepsBriefly(run: Run): boolean {
  return briefSleeps(run.calls, 1).length > 0;
}

/** The event that ends a sleep, with its time. */
type WakeUp = { event: NewEvent; at: number };

function wakeUp(run: Run, call: SleepingCall): WakeUp {
  return { event: finishing(run, call, { content: [], isError: false }), at: call.wakesAt ?? 0 };
}

/** The wake-ups of all the sleeps of these runs. */
export function wakeUps(runs: readonly Run[]): WakeUp[] {
  return runs.flatMap((run) =>
    run.ending ? [] : callsOf(run).flatMap((call) => (call.status === "sleeping" ? wakeUp(run, call) : [])),
  );
}

const firstSleep = soonest<SleepingCall>(({ status, wakesAt = 0 }) => (status === "sleeping" ? wakesAt : undefined));
const firstSleepOf = (run: Run): ReturnType<typeof firstSleep> => (run.ending ? undefined : firstSleep(run.calls));
const firstSleeper = soonest<Run>((run) => firstSleepOf(run)?.at);

/** The first wake-up of each top-level run, and the first among all their descendants. */
export function nextWakeUps({ runs, children }: SessionState): WakeUp[] {
  const found: WakeUp[] = [];
  for (const run of [...runs, firstSleeper(children)?.item]) {
    const first = run && firstSleepOf(run);
    if (first) found.push(wakeUp(run, first.item));
  }
  return found;
}
