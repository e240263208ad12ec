import { isRecord, parseJson, type ToolSpec } from "@agent/contracts";
import { finishing, stopping } from "../../core/command.ts";
import type { CoreEvents, NewEvent, OfCall } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { about, callOf, callsOf, findCall, isUnfinished } from "../../core/lookups.ts";
import { isGoingOn } from "../../core/phases.ts";
import { type Call, type Run, type SessionState, withCall } from "../../core/state.ts";
import { failure, success } from "../../core/wording.ts";
import type { DelegatedCall } from "../children/children.ts";

// While a call waits for a person the conversation goes on, and the model can take the call back.

export type WithdrawalEvents = { "tool.withdrawn": OfCall };

export type WithdrawalEvent = NewEvent<CoreEvents & WithdrawalEvents>;

export const withdrawals: Feature<WithdrawalEvents> = {
  events: {
    "tool.withdrawn": {
      required: ["call", "tool"],
      apply(state, run, { call }) {
        const result = failure("This call was withdrawn, and did not run.");
        return withCall(state, run, callOf(run, call), { status: "finished", result, withdrawn: true });
      },
      // If this were lost, the call's approval would come back, and could be given.
      mustSync: () => true,
    },
  },
};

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

/**
 * What the model's call to withdraw another leads to. A run left with nothing pending is cancelled, without another
 * reply.
 */
export function withdrawal(state: SessionState, run: Run, call: Call): WithdrawalEvent[] {
  const refusal = (text: string): NewEvent[] => [finishing(run, call, failure(text))];
  const input = parseJson(call.arguments);
  const id = isRecord(input) ? String(input.callId).trim() : "";
  // A child is never shown a pending call.
  const runs = run.parent ? [] : state.runs;
  const owner = runs.find((other) => other !== run && isGoingOn(other) && findCall(other, id)?.shownPending);
  const target: DelegatedCall | undefined = findCall(owner, id);
  if (!owner || !target) {
    const ids = runs.flatMap((one) =>
      callsOf(one)
        .filter(canWithdraw)
        .map((other) => `${other.id} (${other.tool})`),
    );
    const next = ids.length > 0 ? `The pending calls are: ${ids.join(", ")}.` : "No call can be withdrawn.";
    return refusal(`That callId names no pending call, so nothing was withdrawn. ${next}`);
  }
  if (!canWithdraw(target) && !target.withdrawn) {
    const why = isUnfinished(target) ? "may already have taken effect" : "already has its result";
    return refusal(`That call ${why}, so it cannot be withdrawn. You will be told its result.`);
  }

  const events: WithdrawalEvent[] = [{ type: "tool.withdrawn", ...about(owner, target) }];
  if (callsOf(owner).every((other) => other === target || other.withdrawn || !other.shownPending)) {
    events.push(stopping(owner, { status: "cancelled" }));
  }
  const text = target.child
    ? `Withdrawn: ${target.tool} is stopped. Whatever it has already done stays done.`
    : `Withdrawn: the ${target.tool} call will not run.`;
  return [...events, finishing(run, call, success(text))];
}

function canWithdraw(call: Call): boolean {
  return (
    call.shownPending === true && !call.lateResult && !call.withheld && call.status !== "unknown" && isUnfinished(call)
  );
}
