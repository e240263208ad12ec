import type { Message } from "@agent/contracts";
import { hasApproval } from "../../features/approvals/approvals.ts";
import { guardInput } from "../../features/guards/guard-input.ts";
import { type CheckedEvent, guardingAt, isBlock, type Verdict, verdictOf } from "./comparison.ts";

/** Runs the current `onInput` hooks on the input as it was given, and compares the result with the recording. */
export async function checkInput(checked: CheckedEvent): Promise<void> {
  const { comparison, run, hooks } = checked;
  const recorded = run.input?.length && !hasApproval(run) ? recordedInput(checked, run.input) : undefined;
  if (!run.input || !recorded) return;
  if (hooks.judged) return comparison.skipGuards("the input", checked, "onInput");
  const passed = await guardInput(guardingAt(checked), run.input);
  const verdict = verdictOf(passed);
  if (verdict === "passes" && recorded.verdict !== "passes" && comparison.redactor.hasMarks(run.input))
    return comparison.skipGuards("the input", checked, "onInput");
  // Call ids are left out of the comparison, because the calls in a replaced input are given new ones.
  const shown = (messages: readonly Message[]): unknown =>
    JSON.parse(JSON.stringify(messages, (key, value) => (key === "id" || key === "callId" ? undefined : value)));
  comparison.decide("the guards' verdict on the input", recorded.verdict, verdict);
  if (recorded.input) comparison.expect("the input, after its guards", shown(recorded.input), shown(passed.state));
}

/** What became of the input in the recording. `input` is how it entered the conversation, if it did. */
type RecordedInput = { verdict: Verdict; input?: readonly Message[] };

function recordedInput({ event }: CheckedEvent, given: readonly Message[]): RecordedInput | undefined {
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
