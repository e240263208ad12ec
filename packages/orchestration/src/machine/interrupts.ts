import { type CloseReason, type Interrupt, isSameJson, type PreparedCall } from "@agent/contracts";
import type { NewEvent } from "../journal/events.ts";
import { type Call, type Doubt, findCall, findRun, type OpenInterrupt, type SessionState } from "./state.ts";
import { wakings } from "./steps.ts";

// When a person is asked, what they read, and when they are asked no longer.

/** An interrupt before the driver has given it its id, session and deadline. */
export type Ask = Pick<Interrupt, "kind" | "message" | "tool" | "input" | "schema"> & {
  run: string;
  call: string;
  /** That of the open interrupt which it replaces. */
  id?: string;
  timeoutMs?: number;
};

/** Whether the call, as now prepared, must wait for an approval that it does not have. */
export function lacksApproval(
  call: Pick<Call, "approval" | "toolChanged" | "afterUntrusted">,
  prepared: PreparedCall,
): boolean {
  const granted = call.approval?.granted;
  if (granted) {
    if (granted.fingerprint !== prepared.fingerprint || !isSameJson(granted.input, prepared.input)) return true;
    const canCompare = granted.transformed !== null && prepared.transformed !== null && !call.approval?.drifts;
    return canCompare && granted.transformed !== prepared.transformed;
  }
  if (mayBeSteered(call, prepared)) return true;
  // The arguments of a write were meant for the tool as it was.
  return Boolean(prepared.approval || call.approval || (call.toolChanged && prepared.effect === "write"));
}

/** Whether an outsider's text may be why the model wants to change something. */
function mayBeSteered({ afterUntrusted }: Pick<Call, "afterUntrusted">, prepared: PreparedCall): boolean {
  return afterUntrusted !== undefined && prepared.effect !== "read" && !prepared.allowAfterUntrusted;
}

/** What to ask before the call can run, if anything. `because` is one more reason to. */
export function askBefore(run: string, call: Call, prepared: PreparedCall, because?: string): Ask | undefined {
  const { input, transformed, question, approval, approvalTimeoutMs: timeoutMs } = prepared;
  if (question) return { kind: "question", run, call: call.id, tool: call.tool, input, ...question };
  if (!lacksApproval(call, because ? { ...prepared, approval: {} } : prepared)) return undefined;
  const message = [
    `The call to ${call.tool} needs approval.`,
    mayBeSteered(call, prepared) &&
      `The conversation holds untrusted content from ${call.afterUntrusted}, which may have steered the model. Check that the user wants this.`,
    typeof transformed === "string" && `Its schema turns the arguments into ${transformed}.`,
    call.toolChanged && "The tool has changed since the call was made, so check what its arguments mean now.",
    call.approval?.granted && "The earlier approval does not cover it.",
    approval?.note,
    because,
  ];
  return { kind: "approval", run, call: call.id, tool: call.tool, input, message: sentences(message), timeoutMs };
}

const causes = {
  crash: "was cut off when its process stopped",
  timeout: "timed out",
  failure: "failed in a way that does not show whether it ran",
  repeated: "failed earlier, and is about to be tried again",
};

export function askAbout({ run, call, tool, input, reason = "failure", obstacle, interrupt: id }: Doubt): Ask {
  const message = [
    `The write ${tool} ${causes[reason]}, so it may have happened.`,
    obstacle?.kind === "running" && "It is still running, and is not tried again until it ends or its process does.",
    obstacle?.kind === "reconcile-failed" && `Its reconcile failed: ${obstacle.problem.replace(/\.$/, "")}.`,
    "Check, then say whether it did.",
    `If ${tool} never changes anything, give it effect: "read". If a failure means that nothing changed, have it throw a ToolError.`,
  ];
  return { kind: "unknown-outcome", run, call, tool, input, message: sentences(message), id };
}

const closeReasons: Partial<Record<NewEvent["type"], CloseReason>> = {
  "run.stopping": "stopped",
  "tool.withdrawn": "withdrawn",
  "tool.reconciled": "reconciled",
  "tool.late": "late-result",
};

/** The event that closes an interrupt whose call `cause` has settled. */
export function needlessInterrupt(state: SessionState, cause: NewEvent): NewEvent | undefined {
  const reason = closeReasons[cause.type];
  const open = reason && state.interrupts.find((one) => !isNeeded(state, one));
  return open && { type: "interrupt.closed", run: open.interrupt.runId, interrupt: open.interrupt.id, reason };
}

/** The events that fall due with time alone, whether or not a run is active. */
export function deadlines(state: SessionState): { event: NewEvent; at: number }[] {
  const found: { event: NewEvent; at: number }[] = [];
  for (const { interrupt, expiresAt, reminder } of state.interrupts) {
    const about = { run: interrupt.runId, interrupt: interrupt.id };
    if (expiresAt !== undefined)
      found.push({ event: { type: "interrupt.closed", ...about, reason: "expired" }, at: expiresAt });
    if (reminder) found.push({ event: { type: "interrupt.reminded", ...about }, at: reminder.at });
  }
  return [...found, ...wakings(state.runs), ...wakings(state.children)];
}

export const firstReminderMs = 60_000;
const mostReminders = 8;

/** The waits double, so the last reminder comes about four hours after the interrupt opened. */
export function nextReminder(earlier: number, now: number): OpenInterrupt["reminder"] {
  const count = earlier + 1;
  return count < mostReminders ? { at: now + firstReminderMs * 2 ** count, count } : undefined;
}

function isNeeded(state: SessionState, { interrupt, call }: OpenInterrupt): boolean {
  if (interrupt.kind === "unknown-outcome") return state.doubts.some((doubt) => doubt.interrupt === interrupt.id);
  const run = findRun(state, interrupt.runId);
  return call === "" ? run?.held?.status === "asked" : findCall(run, call)?.status === "waiting";
}

function sentences(parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" ");
}
