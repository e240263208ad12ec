import { isRecord, type ToolSpec, textPart } from "@agent/contracts";
import type { NewEvent } from "../journal/events.ts";
import { isGoingOn } from "./apply-doubts.ts";
import { type Call, findCall, isUnfinished, type Run, type SessionState } from "./state.ts";
import { failure } from "./wording.ts";

/** The one tool that orchestration carries out itself. */
export const withdrawTool: ToolSpec = {
  name: "withdraw_call",
  description:
    "Withdraw a pending call, so that it never runs. Use it when the user no longer wants that call, or wants other arguments. It cannot undo a call that has run.",
  inputSchema: {
    type: "object",
    properties: { callId: { type: "string", description: "The id given in the call's pending result." } },
    required: ["callId"],
    additionalProperties: false,
  },
};

/** What the model's call to withdraw another leads to. A run left with nothing pending is cancelled, and says no more. */
export function withdrawal(state: SessionState, run: Run, call: Call): NewEvent[] {
  const finish = { type: "tool.finished", run: run.id, call: call.id, tool: call.tool, durationMs: 0 } as const;
  const id = callIdIn(call.arguments);
  // A child is never shown a pending call.
  const runs = run.parent ? [] : state.runs;
  const owner = runs.find((other) => other !== run && isGoingOn(other) && findCall(other, id)?.shownPending);
  const target = findCall(owner, id);
  if (!owner || !target) {
    const ids = runs.flatMap(({ calls }) => calls.filter(canWithdraw).map((other) => `${other.id} (${other.tool})`));
    const next = ids.length > 0 ? `The pending calls are: ${ids.join(", ")}.` : "No call can be withdrawn.";
    return [{ ...finish, result: failure(`That callId names no pending call, so nothing was withdrawn. ${next}`) }];
  }
  if (!canWithdraw(target) && !target.withdrawn) {
    const why = isUnfinished(target) ? "may already have taken effect" : "already has its result";
    return [
      { ...finish, result: failure(`That call ${why}, so it cannot be withdrawn. You will be told its result.`) },
    ];
  }

  const events: NewEvent[] = [{ type: "tool.withdrawn", run: owner.id, call: target.id, tool: target.tool }];
  if (owner.calls.every((other) => other === target || other.withdrawn || !other.shownPending)) {
    events.push({ type: "run.stopping", run: owner.id, ending: { status: "cancelled" } });
  }
  const text = target.child
    ? `Withdrawn: ${target.tool} is stopped. Whatever it has already done stays done.`
    : `Withdrawn: the ${target.tool} call will not run.`;
  return [...events, { ...finish, result: { content: [textPart(text)], isError: false } }];
}

function canWithdraw(call: Call): boolean {
  return (
    call.shownPending === true && !call.lateResult && !call.held && call.status !== "unknown" && isUnfinished(call)
  );
}

function callIdIn(text: string): string {
  try {
    const input: unknown = JSON.parse(text);
    return isRecord(input) ? String(input.callId).trim() : "";
  } catch {
    return "";
  }
}
