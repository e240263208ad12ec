import type { Command } from "../../core/command.ts";
import type { InterruptKind } from "../../core/feature.ts";
import { about, callOf, findCall, findRun, preparedOf, runOf } from "../../core/lookups.ts";
import { type Call, type OpenInterrupt, type Run, type SessionState, withCall } from "../../core/state.ts";
import { answerResult, failure } from "../../core/wording.ts";

// A call that is a question runs no code. A person's reply is its result.

const expiredResult = failure("Nobody replied before the question expired.", "expired");

export const questionInterrupt: InterruptKind = {
  answers: ["reply"],
  advice: "is a question. Reply to it",
  opened: (state, open) => changed(state, open, { status: "waiting" }),
  answered(state, open, { answer }) {
    const value = answer.type === "reply" ? answer.value : undefined;
    const result = answerResult(runOf(state, open.interrupt.runId), value);
    return changed(state, open, { status: "finished", result });
  },
  expired: (state, open) => changed(state, open, { status: "finished", result: expiredResult }),
  isNeeded: (state, { interrupt, call }) => findCall(findRun(state, interrupt.runId), call)?.status === "waiting",
};

/** Undefined if the call is not a question. */
export function askQuestion(run: Run, call: Call): Command | undefined {
  const { input, question } = preparedOf(call);
  return question && { kind: "ask", ask: { kind: "question", ...about(run, call), input, ...question } };
}

function changed(state: SessionState, { interrupt, call }: OpenInterrupt, change: Partial<Call>): SessionState {
  const run = runOf(state, interrupt.runId);
  return withCall(state, run, callOf(run, call), change);
}
