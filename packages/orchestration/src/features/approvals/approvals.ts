import { isSameJson, type Json, type PreparedCall } from "@agent/contracts";
import type { CallResult, InterruptEvents } from "../../core/events.ts";
import type { Feature, InterruptKind } from "../../core/feature.ts";
import { phaseToGoOnIn } from "../../core/runs.ts";
import {
  type Call,
  callOf,
  expected,
  findCall,
  findRun,
  type OpenInterrupt,
  preparedOf,
  type Run,
  runOf,
  type SessionState,
  withCall,
  withRun,
} from "../../core/state.ts";
import { failure, withheldResult } from "../../core/wording.ts";
import { withWrite } from "../../core/writes.ts";

// A person approves one of three things: a call before it runs, a call's result before the model sees it, or something
// that holds up a whole run. Whoever asked for the approval, it is one record, on the call or on the run.

export type Approval = Readonly<{
  status: "due" | "asked" | "approved" | "denied";
  /** What the person is shown. For a call that has yet to run, this is worked out from the call each time. */
  request?: ApprovalRequest;
  /** The call as it was approved. The approval covers nothing else. */
  granted?: Pick<PreparedCall, "input" | "fingerprint" | "transformed">;
  /** It has been asked again only because the schema's transform gave another value. One that reads the clock always would. */
  drifts?: boolean;
}>;

export type ApprovalRequest = { message: string; input: Json };

export type ApprovalRun = Run & { approval?: Approval };

/** Once a call has an `approval`, only a granted one lets it run. `toolChanged` is since the call was first prepared. */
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

export const approvalInterrupt: InterruptKind = {
  answers: ["approve", "deny"],
  advice: "asks for an approval. Approve it or deny it",
  opened: (state, open) => withStatus(state, open, "asked", asked),
  answered(state, open, { answer, edited }) {
    if (answer.type !== "deny") return withStatus(state, open, "approved", (call) => approved(call, edited));
    const reason = answer.reason ? ` The reason: ${answer.reason}` : "";
    return denied(state, open, failure(`A person denied this call, so it did not run.${reason}`, "denied"));
  },
  expired: (state, open) =>
    denied(
      state,
      open,
      failure("The approval expired with no answer, so this call is denied and did not run.", "expired"),
    ),
  isNeeded(state, { interrupt, call }) {
    const run: ApprovalRun | undefined = findRun(state, interrupt.runId);
    return call === "" ? run?.approval?.status === "asked" : findCall(run, call)?.status === "waiting";
  },
};

/** Moves the approval on, and makes the change that this means for its call, if it has one. */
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

/** An approved call is prepared again, under the code that will run it. The approval then covers it, or it is asked anew. */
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
