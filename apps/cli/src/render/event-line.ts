import { type Answer, exactJson, outputText, type RunEvent } from "@agent/contracts";
import { brief, counted, duration } from "./text.ts";

/** The progress line for an event, or undefined if the event is not shown. */
export function eventLine(event: RunEvent): string | undefined {
  switch (event.type) {
    case "run.resumed":
      return event.data.model === "" ? "resumed" : `resumed on ${event.data.model}`;
    case "run.handed":
      return `handed to ${brief(event.data.agent)}`;
    case "tool.started": {
      const { tool, input, attempt } = event.data;
      return `→ ${tool} ${brief(exactJson(input))}${attempt > 1 ? ` (attempt ${attempt})` : ""}`;
    }
    case "tool.finished":
      return `${event.data.isError ? "✗" : "←"} ${brief(event.data.tool)}${event.data.reused ? " (an earlier result)" : ""}: ${brief(event.data.output)}`;
    case "tool.failed":
    case "model.failed": {
      const { error, retryAt } = event.data;
      if (error.code === "cancelled") return undefined;
      if (error.code === "context_overflow" && retryAt) return "! The conversation is too long for the model.";
      if (event.type === "model.failed" && event.data.fallback) {
        return `✗ ${brief(error.message, 400)} Falling back to ${brief(event.data.fallback)}.`;
      }
      const wait = retryAt ? ` Trying again in ${duration(Date.parse(retryAt) - Date.parse(event.at))}.` : "";
      return `✗ ${brief(error.message, 400)}${wait}`;
    }
    case "model.finished":
      if (event.data.problem) return `✗ ${brief(event.data.problem)}`;
      return event.data.finish === "length" ? "! The reply was cut off at the output limit." : undefined;
    case "context.compacted": {
      const { error } = event.data;
      return `${compactionLine(event.data)}${error ? ` (${brief(error.message)})` : ""}`;
    }
    case "context.omitted":
      return `! Left out from here on (${event.data.code}): ${brief(event.data.pieces.join("; "), 400)}`;
    case "memory.recalled": {
      const { text, error } = event.data;
      if (error) return `✗ Going on without memories: ${brief(error.message, 400)}`;
      return text === "" ? undefined : `recalled ${counted(text.split("\n").length, "memory", "memories")}`;
    }
    case "tool.reconciled": {
      const { tool, happened, output = "", retryAt } = event.data;
      if (happened) return `← ${tool} had happened: ${brief(output)}`;
      if (happened === null) return `reconcile cannot tell whether ${tool} happened`;
      const wait = retryAt && duration(Math.max(0, Date.parse(retryAt) - Date.parse(event.at)));
      return `reconcile finds no trace of ${tool}${wait ? `. Looking again in ${wait}, before any retry.` : ""}`;
    }
    case "interrupt.answered":
      return answerLine(event.data.answer);
    case "interrupt.closed":
      return `${event.data.interruptId} needs no answer: ${event.data.reason}`;
    default:
      return undefined;
  }
}

export function compactionLine(compaction: { tokensBefore: number; tokensAfter: number; method: string }): string {
  const { tokensBefore, tokensAfter, method } = compaction;
  const how = method === "none" ? "with no summary" : `summarised by ${method === "model" ? "a model" : "rules"}`;
  return `compacted from ${tokensBefore} to ${tokensAfter} tokens, ${how}`;
}

export function answerLine(answer: Answer): string {
  const detail = detailOf(answer);
  return `answered "${answer.type}"${answer.by ? ` by ${brief(answer.by)}` : ""}${detail ? ` (${brief(detail)})` : ""}`;
}

function detailOf(answer: Answer): string | undefined {
  if (answer.type === "approve") return answer.input === undefined ? undefined : `edited to ${exactJson(answer.input)}`;
  if (answer.type === "reply") return outputText(answer.value);
  return answer.type === "deny" ? answer.reason : undefined;
}
