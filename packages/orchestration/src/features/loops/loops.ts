import { type CallPart, canonicalJson, isSameJson, type Limits, parseJson, type RunError } from "@agent/contracts";
import { withNotices } from "../../core/conversation.ts";
import type { CallResult, NewEvent } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { callsOf } from "../../core/lookups.ts";
import { listOf } from "../../core/paged.ts";
import { type Call, type Run, withRun } from "../../core/state.ts";
import { systemNote } from "../../core/wording.ts";

// A model that asks for the same thing again and again, and gets the same each time, is told so. With
// `limits.repeats`, its run fails when it asks once more.

/** The calls of a run's latest reply, and how many times in a row they have given `results`. */
type Streak = Readonly<{
  calls: readonly Pick<CallPart, "name" | "arguments">[];
  results: readonly (CallResult | undefined)[];
  count: number;
  isTold?: boolean;
}>;

type LoopRun = Run & { streak?: Streak };

/** The model is sent `message` after the results of its last calls. */
export type LoopEvents = { "loop.noticed": { message: string } };

const toldAfter = 3;

export const loops: Feature<LoopEvents> = {
  events: {
    "loop.noticed": {
      required: ["message"],
      apply(state, run: LoopRun, { message }) {
        const told = withRun(state, run, { streak: run.streak && { ...run.streak, isTold: true } });
        return withNotices(told, [{ message: systemNote(message) }]);
      },
      note: () => "told the model that it is repeating a call",
    },
  },
  on: {
    "model.replied"(state, run: LoopRun, { content }) {
      if (run.phase !== "awaiting_tools") return state;
      const asked = content.filter((part) => part.type === "call");
      return withRun(state, run, { streak: streakAsking(run.streak, asked) });
    },
  },
  onResult: (state, run: LoopRun) =>
    run.phase === "tools_done" ? withRun(state, run, { streak: streakAnswered(run.streak, callsOf(run)) }) : state,
};

/** The streak once the model has asked for `calls`. One call that is asked for several times in a reply is one call. */
function streakAsking(streak: Streak | undefined, asked: Streak["calls"]): Streak {
  const calls = asked.every((call) => isSameCall(call, asked[0])) ? asked.slice(0, 1) : asked;
  const isSame = streak?.calls.length === calls.length && calls.every((call, at) => isSameCall(call, streak.calls[at]));
  return isSame ? streak : { calls, results: [], count: 0 };
}

function isSameCall(call: Streak["calls"][number], other: Streak["calls"][number] | undefined): boolean {
  if (call.name !== other?.name) return false;
  return call.arguments === other.arguments || canonical(call.arguments) === canonical(other.arguments);
}

function canonical(text: string): string {
  return canonicalJson(parseJson(text) ?? text);
}

/** The streak once each of the reply's `calls` has its result. Invalid calls have a limit of their own. */
function streakAnswered(streak: Streak | undefined, calls: readonly Call[]): Streak | undefined {
  if (!streak || calls.some(({ invalid }) => invalid)) return undefined;
  const all = calls.map(({ result }) => result);
  const rounds = streak.calls.length === all.length ? [all] : all.map((result) => [result]);
  let next = streak;
  for (const results of rounds) {
    const isSame = next.count > 0 && isSameJson(next.results, results);
    next = isSame ? { ...next, count: next.count + 1 } : { calls: next.calls, results, count: 1 };
  }
  return next;
}

/** The event that tells the model of its loop, if that is due before its next step. It is told once for each loop. */
export function loopNotice({ id, streak }: LoopRun, { repeats = toldAfter }: Limits): NewEvent<LoopEvents> | undefined {
  if (!streak || streak.isTold || streak.count < Math.min(repeats, toldAfter) || streak.count < 2) return undefined;
  const message = `You have called ${toolsOf(streak)} ${streak.count} times in a row with the same arguments, and got the same result each time. Unless you are waiting for that to change, do not call it again: answer with what you have, or try something else.`;
  return { type: "loop.noticed", run: id, message };
}

/** Why the calls that the model has just asked for may not run. */
export function stuckInLoop({ streak, calls }: LoopRun, { repeats = Infinity }: Limits): RunError | undefined {
  if (!streak || streak.count < repeats || listOf(calls).some(({ attempts }) => attempts.started > 0)) return undefined;
  const message = `The run reached its limit (repeats=${repeats}): ${toolsOf(streak)} gave the same result ${streak.count} time(s) in a row, and the model asked for it again. Make that result clearer, or resume with a higher limit.`;
  return { code: "stuck_in_loop", message };
}

function toolsOf({ calls }: Streak): string {
  return [...new Set(calls.map(({ name }) => name))].join(" and ");
}
