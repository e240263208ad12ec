import { type Answer, type CloseReason, outputText } from "@agent/contracts";

const closings: Record<CloseReason, string> = {
  expired: "Expired with no answer",
  withdrawn: "Withdrawn by the agent",
  stopped: "Closed, because its run stopped",
  reconciled: "Settled by the tool's own check",
  "late-result": "Settled by the call's late result",
};

type Ending = { answer?: Answer; closed?: CloseReason };

const verbs: Record<Answer["type"], string> = {
  approve: "Approved",
  deny: "Denied",
  happened: "Marked as happened",
  "not-happened": "Marked as not happened",
  reply: "Answered",
};

/** How an interrupt ended and who ended it, or undefined while it is open. */
export function endingTitle({ answer, closed }: Ending): string | undefined {
  if (!answer) return closed && (closings[closed] ?? "Closed");
  const verb = answer.type === "approve" && answer.input !== undefined ? "Edited and approved" : verbs[answer.type];
  return answer.by ? `${verb} by ${answer.by}` : verb;
}

/** What the person gave with an answer: a reason, a reply, a result or other arguments. */
export function answerDetail(answer: Answer): unknown {
  switch (answer.type) {
    case "approve":
      return answer.input;
    case "deny":
      return answer.reason;
    case "happened":
      return answer.output;
    case "not-happened":
      return undefined;
    case "reply":
      return answer.value;
  }
}

/** The title and the detail together. */
export function endingText(ending: Ending): string | undefined {
  const detail = ending.answer && answerDetail(ending.answer);
  return detail === undefined ? endingTitle(ending) : `${endingTitle(ending)}: ${outputText(detail)}`;
}
