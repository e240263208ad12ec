import type { Message } from "@agent/contracts";
import { hasApproval } from "../../features/approvals/asking.ts";
import { guardInput } from "../../features/guards/guard-input.ts";
import { type Comparison, guardingAt, isBlock, type Moment, type Verdict, verdictOf } from "./comparison.ts";

/** The current `onInput` hooks, on the input as it was given. */
export async function checkInput(comparison: Comparison, moment: Moment): Promise<void> {
  const { run, hooks } = moment;
  const recorded = run.input?.length && !hasApproval(run) ? fateOf(moment, run.input) : undefined;
  if (!run.input || !recorded) return;
  if (hooks.judged) return comparison.skipGuards("the input", moment, "onInput");
  const passed = await guardInput(guardingAt(moment), run.input);
  const verdict = verdictOf(passed);
  if (verdict === "passes" && recorded.verdict !== "passes" && comparison.redactor.hasMarks(run.input))
    return comparison.skipGuards("the input", moment, "onInput");
  // The calls in a replacement are given new ids.
  const shown = (messages: readonly Message[]): unknown =>
    JSON.parse(JSON.stringify(messages, (key, value) => (key === "id" || key === "callId" ? undefined : value)));
  comparison.decide("the guards' verdict on the input", recorded.verdict, verdict);
  if (recorded.input) comparison.expect("the input, after its guards", shown(recorded.input), shown(passed.state));
}

function fateOf(
  { event }: Moment,
  given: readonly Message[],
): { verdict: Verdict; input?: readonly Message[] } | undefined {
  switch (event.type) {
    case "run.started":
      return event.terms.checksInput ? undefined : { verdict: "passes", input: given };
    case "input.checked":
      return { verdict: "passes", input: event.input ?? given };
    case "guard.held":
      return { verdict: "asks a person" };
    case "run.stopping":
      return event.ending.status === "failed" && !event.suspended && isBlock(event.ending.error)
        ? { verdict: "is blocked" }
        : undefined;
    default:
      return undefined;
  }
}
