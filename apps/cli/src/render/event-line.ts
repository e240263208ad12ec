import type { RunEvent } from "@agent/contracts";
import { brief, duration } from "./text.ts";

/** A line for the events that both a live run and `show` report. */
export function eventLine(event: RunEvent): string | undefined {
  switch (event.type) {
    case "run.resumed":
      return `resumed on ${event.data.model}`;
    case "tool.started": {
      const { tool, input, attempt } = event.data;
      return `→ ${tool} ${brief(JSON.stringify(input))}${attempt > 1 ? ` (attempt ${attempt})` : ""}`;
    }
    case "tool.finished":
      return `${event.data.isError ? "✗" : "←"} ${brief(event.data.tool)}: ${brief(event.data.output)}`;
    case "tool.failed":
    case "model.failed": {
      const { error, retryAt } = event.data;
      if (error.code === "cancelled") return undefined;
      const wait = retryAt ? ` Trying again in ${duration(Date.parse(retryAt) - Date.parse(event.at))}.` : "";
      return `✗ ${brief(error.message, 400)}${wait}`;
    }
    case "model.finished":
      if (event.data.problem) return `✗ ${brief(event.data.problem)}`;
      return event.data.finish === "length" ? "! The reply was cut off at the output limit." : undefined;
    case "interrupt.answered": {
      const { type, by } = event.data.answer;
      return `answered "${type}"${by ? ` by ${brief(by)}` : ""}`;
    }
    default:
      return undefined;
  }
}
