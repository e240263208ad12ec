import type { JournalEvent } from "../journal/events.ts";

/** What to say of an event that has no node of its own, if it is worth a line. */
export function noteAbout(event: JournalEvent): string | undefined {
  switch (event.type) {
    case "run.paused":
      return "paused";
    case "run.recovered":
      return "taken over: its process had stopped";
    case "run.resumed":
      return event.limits ? `resumed with the limits ${JSON.stringify(event.limits)}` : "resumed";
    case "run.stopping":
      return event.ending.status === "failed" ? `stopped: ${event.ending.error.code}` : undefined;
    case "run.handed":
      return `handed to ${event.agent}`;
    case "memory.recalled":
      if (event.error) return `went on without memories: ${event.error.message}`;
      return event.text === "" ? undefined : `recalled: ${event.text}`;
    case "input.checked":
      return event.input && "a guard changed the input";
    case "loop.noticed":
      return "told the model that it is repeating a call";
    case "guard.altered":
      return "a guard changed a reply or a result";
    case "tool.failed":
      return `${event.retryAt === undefined ? "failed" : "failed, to be tried again"}: ${event.error.message}`;
    case "tool.doubted":
      return `its outcome became unknown: ${event.error.message}`;
    case "tool.late":
      return "its result came late";
    case "tool.reconciled": {
      const { finding } = event;
      if (finding.happened !== null) return `reconcile found that it had ${finding.happened ? "" : "not "}happened`;
      return finding.absent ? undefined : "reconcile could not tell whether it happened";
    }
    default:
      return undefined;
  }
}
