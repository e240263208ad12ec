import { type Answer, type CloseReason, outputText } from "@agent/contracts";

const closings: Record<CloseReason, string> = {
  expired: "Expired with no answer",
  withdrawn: "Withdrawn by the agent",
  stopped: "Closed, because its run stopped",
  reconciled: "Settled by the tool's own check",
  "late-result": "Settled by the call's late result",
};

/** How an interrupt ended, or undefined while it is open. */
export function endingText({ answer, closed }: { answer?: Answer; closed?: CloseReason }): string | undefined {
  if (!answer) return closed && (closings[closed] ?? "Closed");
  const by = answer.by ? ` by ${answer.by}` : "";
  const detail = (value: unknown): string => (value === undefined ? "" : `: ${outputText(value)}`);
  switch (answer.type) {
    case "approve":
      return `${answer.input === undefined ? "Approved" : "Edited and approved"}${by}${detail(answer.input)}`;
    case "deny":
      return `Denied${by}${detail(answer.reason)}`;
    case "happened":
      return `Marked as happened${by}${detail(answer.output)}`;
    case "not-happened":
      return `Marked as not happened${by}`;
    case "reply":
      return `Answered${by}${detail(answer.value)}`;
  }
}
