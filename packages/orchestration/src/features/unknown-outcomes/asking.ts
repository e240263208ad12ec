import type { Tool } from "@agent/contracts";
import type { Command } from "../../core/command.ts";
import type { InterruptKind } from "../../core/feature.ts";
import { expected } from "../../core/lookups.ts";
import { isGoingOn } from "../../core/phases.ts";
import type { Call, Run, SessionState } from "../../core/state.ts";
import { answerResult } from "../../core/wording.ts";
import { isStillRunning, ownerOf, type UnknownOutcome, unknownOf, unknownOutcomesIn, withUnknown } from "./state.ts";
import { dueAgain, hasHappened, hasNotHappened } from "./unknown-outcomes.ts";

// Who is asked whether a write happened: the tool's `reconcile`, and then a person.

export const unknownOutcomeInterrupt: InterruptKind = {
  answers: ["happened", "not-happened"],
  advice: "asks whether a write happened. Resolve it as happened or not-happened",
  opened(state, { interrupt, call }) {
    const unknown = unknownOutcomesIn(state).find((other) => other.call === call);
    return withUnknown(state, { ...expected(unknown, "an unknown outcome"), interrupt: interrupt.id, next: undefined });
  },
  answered(state, { interrupt }, { answer, at }) {
    const asked = expected(askedAbout(state, interrupt.id), "an unknown outcome");
    const unknown = { ...asked, interrupt: undefined, obstacle: undefined };
    const run = ownerOf(state, unknown);
    if (answer.type === "happened") return hasHappened(state, unknown, answerResult(run, answer.output));
    if (!isStillRunning(unknown, at)) return hasNotHappened(state, unknown);
    if (run && isGoingOn(run)) return dueAgain(state, unknown, "retry", at);
    // The attempt is still running and can still happen, so the record stays in case the model asks for the call again.
    return withUnknown(hasNotHappened(state, unknown), { ...unknown, reason: undefined, next: undefined });
  },
  isNeeded: (state, { interrupt }) => askedAbout(state, interrupt.id) !== undefined,
};

/** The unknown outcome that this interrupt asks about. */
export function askedAbout(state: SessionState, interrupt: string): UnknownOutcome | undefined {
  return unknownOutcomesIn(state).find((unknown) => unknown.interrupt === interrupt);
}

/** What is due for a call whose outcome is unknown. Undefined while a person is being asked. */
export function forUnknown(state: SessionState, run: Run, call: Call): Command | undefined {
  const { next, runningUntil } = unknownOf(state, call);
  // A person who allows a retry cannot have seen what a running attempt goes on to do, so `reconcile` gets a last look.
  return next && { kind: "reconcile", run, call, notBefore: next.step === "retry" ? runningUntil : next.at };
}

const causes = {
  crash: "was cut off when its process stopped",
  timeout: "timed out",
  failure: "failed in a way that does not show whether it ran",
  repeated: "failed earlier, and is about to be tried again",
};

/** Asks a person about the first unknown outcome that needs one, if there is any. */
export function askAboutUnknown(state: SessionState): Command | undefined {
  const unknown = unknownOutcomesIn(state).find((one) => needsPerson(state, one));
  if (!unknown) return undefined;
  const { run, call, tool, input, reason = "failure", obstacle, interrupt: id } = unknown;
  const sentences = [
    `The write ${tool} ${causes[reason]}, so it may have happened.`,
    obstacle?.kind === "running" && "It is still running, and is not tried again until it ends or its process does.",
    obstacle?.kind === "reconcile-failed" && `Its reconcile failed: ${obstacle.problem.replace(/\.$/, "")}.`,
    "Check, then say whether it did.",
    reason === "timeout"
      ? "If it is just slow, raise its timeoutMs. An MCP server's tool is also bound by the server's totalTimeoutMs."
      : `If you wrote ${tool} and it never changes anything, give it effect: "read". If a failure means that nothing changed, have it throw a ToolError.`,
  ];
  const message = sentences.filter(Boolean).join(" ");
  return { kind: "ask", ask: { kind: "unknown-outcome", run, call, tool, input, message, id } };
}

/** Only a run that is going on can reconcile or retry. For any other, whatever is due falls to a person. */
function needsPerson(state: SessionState, unknown: UnknownOutcome): boolean {
  if (!unknown.next) return false;
  const run = ownerOf(state, unknown);
  return unknown.next.step === "ask" || !run || !isGoingOn(run);
}

/**
 * The run's calls that wait for a person, and that `reconcile` may be able to settle now. Without `tools`, any might
 * have one.
 */
export function reconcilable(state: SessionState, run: Run, tools: readonly Tool[] | undefined): string[] {
  return unknownOutcomesIn(state)
    .filter(({ next, tool }) => !next && (tools?.some(({ name, reconcile }) => name === tool && reconcile) ?? true))
    .filter((unknown) => ownerOf(state, unknown)?.id === run.id)
    .map(({ call }) => call);
}
