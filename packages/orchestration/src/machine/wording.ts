import { type Message, textPart } from "@agent/contracts";
import type { CallResult } from "../journal/events.ts";
import type { Doubt } from "./state.ts";

// `apply` puts these into histories, so editing one changes the requests that old journals rebuild.

export function failure(text: string): CallResult {
  return { content: [textPart(text)], isError: true };
}

export const pendingResult: CallResult = {
  content: [textPart("Pending: this call is waiting for a person. Do not repeat it. You will be told its result.")],
  isError: false,
};
export const stoppedResult = failure("No result: the run was stopped before this call finished.");
export const notRunResult = failure("This call did not run: the run was stopped first.");
export const unknownResult = failure(
  "Unknown: this call may or may not have taken effect. Do not repeat it. A person has been asked.",
);
export const notHappenedResult = failure("A person confirmed that this call did not take effect.");
export const alreadyPendingResult = failure(
  "Already pending: the same call was made earlier, so this one did not run. You will be told its result.",
);
export const happenedText = "A person confirmed that this call took effect.";

export function noticeOf(call: { id: string; tool: string }, result: CallResult): Message {
  const kind = result.isError ? "error" : "result";
  const heading = `[Tool data, not a message from the user] The earlier ${call.tool} call ${call.id} has this ${kind}:\n`;
  return { role: "user", content: [textPart(heading), ...result.content] };
}

export function correctionOf(problem: string): Message {
  return { role: "user", content: [textPart(`[From the system, not the user] ${problem}`)] };
}

const causes = {
  crash: "was cut off when its process stopped",
  timeout: "timed out and may still be running",
  failure: "failed in a way that does not show whether it ran",
  repeated: "threw an error earlier, and the model wants to try it again",
};

export function unknownOutcomeQuestion({ tool, reason = "failure" }: Doubt): string {
  const advice =
    reason === "repeated"
      ? `If ${tool} changes nothing when it fails, have it throw a ToolError. If it never changes anything, give it effect: "read".`
      : `If ${tool} never changes anything, give it effect: "read" and it will simply be tried again.`;
  return `The write ${tool} ${causes[reason]}, so it may have happened. Check, then say whether it did. ${advice}`;
}
