import { isSameJson, type Json, type PreparedCall } from "@agent/contracts";
import { type Command, fail } from "../../core/command.ts";
import { withWrite } from "../../core/conversation.ts";
import type { CallResult, InterruptEvents } from "../../core/events.ts";
import type { Feature, InterruptKind } from "../../core/feature.ts";
import { about, callOf, expected, findCall, findRun, preparedOf, runOf } from "../../core/lookups.ts";
import { phaseToGoOnIn } from "../../core/runs.ts";
import { type Call, type OpenInterrupt, type Run, type SessionState, withCall, withRun } from "../../core/state.ts";
import { failure, withheldResult } from "../../core/wording.ts";
import { untrustedReason } from "../untrusted/untrusted.ts";

// A person approves one of three things: a call before it runs, a call's result before the model sees it, or something
// that holds up a whole run. Whoever asked for the approval, it is one record, on the call or on the run.

export type Approval = Readonly<{
  status: "due" | "asked" | "approved" | "denied";
  /** What the person is shown. For a call that has yet to run, this is worked out from the call each time. */
  request?: ApprovalRequest;
  /** The call as it was approved. The approval covers nothing else. */
  granted?: Pick<PreparedCall, "input" | "fingerprint" | "transformed">;
  /**
   * The approval was asked for again only because the schema's transform gave another value. A transform that reads the
   * clock always does, so its value is no longer compared.
   */
  drifts?: boolean;
}>;

export type ApprovalRequest = { message: string; input: Json };

export type ApprovalRun = Run & { approval?: Approval };

/**
 * Once a call has an `approval`, only a granted one lets it run. `toolChanged` is since the call was first prepared.
 */
export type ApprovalCall = Call & { approval?: Approval; toolChanged?: boolean };

export const approvals: Feature = {
  on: {
    "tool.prepared"(state, run, { call: id, prepared }, before) {
      const call: ApprovalCall = callOf(before.run, id);
      const hasChanged = call.prepared && call.prepared.fingerprint !== prepared.fingerprint;
      return hasChanged ? withCall(state, run, call, { toolChanged: true }) : state;
    },
    // If the run is resumed, an open approval is asked anew, and the step that was denied is tried afresh.
    "run.stopping"(state, run: ApprovalRun) {
      const { approval } = run;
      if (approval?.status === "denied") return withRun(state, run, { approval: undefined });
      return approval?.status === "asked" ? withRun(state, run, { approval: { ...approval, status: "due" } }) : state;
    },
  },
};

const expiredResult = failure(
  "The approval expired with no answer, so this call is denied and did not run.",
  "expired",
);

export const approvalInterrupt: InterruptKind = {
  answers: ["approve", "deny"],
  advice: "asks for an approval. Approve it or deny it",
  opened: (state, open) => withStatus(state, open, "asked", asked),
  answered(state, open, { answer, edited }) {
    if (answer.type !== "deny") return withStatus(state, open, "approved", (call) => approved(call, edited));
    const reason = answer.reason ? ` The reason: ${answer.reason}` : "";
    return denied(state, open, failure(`A person denied this call, so it did not run.${reason}`, "denied"));
  },
  expired: (state, open) => denied(state, open, expiredResult),
  isNeeded(state, { interrupt, call }) {
    const run: ApprovalRun | undefined = findRun(state, interrupt.runId);
    return call === "" ? run?.approval?.status === "asked" : findCall(run, call)?.status === "waiting";
  },
};

/** Moves the approval on, and changes its call to match. An empty call id means that it is about the whole run. */
function withStatus(
  state: SessionState,
  { interrupt, call: id }: OpenInterrupt,
  status: Approval["status"],
  changeOf: (call: ApprovalCall) => Partial<ApprovalCall>,
): SessionState {
  const run: ApprovalRun = runOf(state, interrupt.runId);
  if (id === "") {
    const phase = status !== "asked" && run.phase === "awaiting_answer" ? phaseToGoOnIn(run) : run.phase;
    return withRun(state, run, { phase, approval: { ...expected(run.approval, "an approval"), status } });
  }
  const call: ApprovalCall = callOf(run, id);
  const change = changeOf(call);
  return withCall(state, run, call, { ...change, approval: { ...(change.approval ?? call.approval), status } });
}

function asked(call: ApprovalCall): Partial<ApprovalCall> {
  if (call.withheld) return { status: "waiting" };
  const granted = call.approval?.granted;
  const drifts = granted !== undefined && granted.fingerprint === preparedOf(call).fingerprint;
  return { status: "waiting", approval: { status: "asked", drifts } };
}

/**
 * An approved call is prepared again, under the code that will run it. The approval then covers it, or it is asked
 * anew.
 */
function approved(call: ApprovalCall, edit: InterruptEvents["interrupt.answered"]["edited"]): Partial<ApprovalCall> {
  if (call.withheld) return { status: "finished", result: call.withheld };
  const seen = preparedOf(call);
  const isEdited = edit !== undefined && !isSameJson(edit.input, seen.input);
  const prepared = isEdited ? { ...seen, transformed: undefined, asked: undefined, ...edit } : seen;
  const { input, fingerprint, transformed } = prepared;
  return {
    status: "new",
    prepared,
    arguments: JSON.stringify(input),
    isEdited: call.isEdited || isEdited,
    approval: { ...call.approval, status: "approved", granted: { input, fingerprint, transformed } },
  };
}

function denied(state: SessionState, open: OpenInterrupt, result: CallResult): SessionState {
  const next = withStatus(state, open, "denied", ({ withheld }) => ({
    status: "finished",
    result: withheld ? withheldResult : result,
  }));
  const call = findCall(findRun(state, open.interrupt.runId), open.call);
  if (!call?.prepared || call.withheld) return next;
  return withWrite(next, { call: call.id, tool: call.tool, input: call.prepared.input }, "denied", result);
}

// The rest of this file decides when an approval is needed, and what the person reads.

/** Every request for an approval is made here. Without a `call`, it is about the whole run. */
function askApproval(run: Run, call: Call | undefined, { message, input }: ApprovalRequest): Command {
  const timeoutMs = call ? call.prepared?.approvalTimeoutMs : run.config?.approvalTimeoutMs;
  const subject = call ? about(run, call) : { run: run.id, call: "" };
  return { kind: "ask", ask: { kind: "approval", ...subject, input, message, timeoutMs } };
}

/** Whether the call, as now prepared, must wait for an approval that it does not have. */
export function lacksApproval(call: ApprovalCall, prepared: PreparedCall): boolean {
  const granted = call.approval?.granted;
  if (granted) {
    if (granted.fingerprint !== prepared.fingerprint || !isSameJson(granted.input, prepared.input)) return true;
    // `transformed` is null if the value after the schema's transforms cannot be shown, or differs each time.
    const canCompare = granted.transformed !== null && prepared.transformed !== null && !call.approval?.drifts;
    return canCompare && granted.transformed !== prepared.transformed;
  }
  // A write's arguments were meant for the tool as it was, so a changed tool needs an approval.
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
