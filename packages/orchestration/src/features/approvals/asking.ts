import { isSameJson, type PreparedCall } from "@agent/contracts";
import { type Command, fail } from "../../core/command.ts";
import { about, type Call, expected, preparedOf, type Run } from "../../core/state.ts";
import { untrustedReason } from "../untrusted/untrusted.ts";
import type { ApprovalCall, ApprovalRequest, ApprovalRun } from "./approvals.ts";

// When an approval is needed, and what the person reads.

/** Every request for an approval is made here. Without a `call`, it is about the whole run. */
export function askApproval(run: Run, call: Call | undefined, { message, input }: ApprovalRequest): Command {
  const timeoutMs = call ? call.prepared?.approvalTimeoutMs : run.config?.approvalTimeoutMs;
  const subject = call ? about(run, call) : { run: run.id, call: "" };
  return { kind: "ask", ask: { kind: "approval", ...subject, input, message, timeoutMs } };
}

/** Whether the call, as now prepared, must wait for an approval that it does not have. */
export function lacksApproval(call: ApprovalCall, prepared: PreparedCall): boolean {
  const granted = call.approval?.granted;
  if (granted) {
    if (granted.fingerprint !== prepared.fingerprint || !isSameJson(granted.input, prepared.input)) return true;
    const canCompare = granted.transformed !== null && prepared.transformed !== null && !call.approval?.drifts;
    return canCompare && granted.transformed !== prepared.transformed;
  }
  // The arguments of a write were meant for the tool as it was.
  const isStale = call.toolChanged && prepared.effect === "write";
  return Boolean(prepared.approval || call.approval || isStale || untrustedReason(call, prepared));
}

/** Asks for the approval that the call needs before it runs, if any. `reason` is another feature's wish for one. */
export function approvalBefore(run: Run, call: ApprovalCall, reason: string | undefined): Command | undefined {
  const prepared = preparedOf(call);
  if (!lacksApproval(call, reason ? { ...prepared, approval: {} } : prepared)) return undefined;
  const sentences = [
    `The call to ${call.tool} needs approval.`,
    untrustedReason(call, prepared),
    typeof prepared.transformed === "string" && `Its schema turns the arguments into ${prepared.transformed}.`,
    call.toolChanged && "The tool has changed since the call was made, so check what its arguments mean now.",
    call.approval?.granted && "The earlier approval does not cover it.",
    prepared.approval?.note,
    reason,
  ];
  return askApproval(run, call, { message: sentences.filter(Boolean).join(" "), input: prepared.input });
}

/** Asks whether the model may see the call's withheld result. */
export function approvalAfter(run: Run, call: ApprovalCall): Command {
  return askApproval(run, call, expected(call.approval?.request, "an approval"));
}

/** What is due for a run that as a whole needs an approval. Undefined if it needs none, or has it. */
export function forRunApproval(run: ApprovalRun): Command[] | undefined {
  if (!run.approval?.request) return undefined;
  const { status, request } = run.approval;
  switch (status) {
    case "due":
      return [askApproval(run, undefined, request)];
    case "asked":
      return [];
    case "denied":
      return [fail(run, { code: "blocked", message: `${request.message} It was not approved.` })];
    case "approved":
      return undefined;
  }
}

/** Whether the call or run has ever waited for an approval. */
export function hasApproval({ approval }: ApprovalCall | ApprovalRun): boolean {
  return approval !== undefined;
}
