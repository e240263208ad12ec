import { type Message, type ModelRequest, type ResourceUsage, textOf } from "@agent/contracts";
import { type Command, record, stopping } from "../../core/command.ts";
import { withWrite } from "../../core/conversation.ts";
import type { CallResult, CoreEvents, NewEvent, OfCall, StoredReply } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { about, callOf, preparedOf } from "../../core/lookups.ts";
import { isCorrection } from "../../core/model-calls.ts";
import { type Run, type SessionState, withCall, withRun } from "../../core/state.ts";
import { withheldResult } from "../../core/wording.ts";
import { type Approval, type ApprovalCall, type ApprovalRequest, forRunApproval } from "../approvals/approvals.ts";
import { addUsage, refund, settle } from "../budget/budget.ts";
import { withoutUnknown } from "../unknown-outcomes/state.ts";
import { withInnerRead } from "./known-results.ts";

// What middleware's verdicts do to a run. "Ask" holds something back until a person has approved it. "Correct" gives a
// reply a problem, so that the model is told and tries again.

/** What a person must approve before a run goes on, by the hook that asked. */
export type Held = ApprovalRequest &
  (
    | { hook: "onInput"; messages?: Message[] }
    /** `digest` is a hash of the request. The approval covers only a request with the same hash. */
    | { hook: "beforeModel"; digest: string }
    | { hook: "afterModel"; reply: StoredReply }
    /** A flow's output. The output itself is in the `input` that the person is shown. */
    | { hook: "onOutput" }
  );

/** What was sent in place of a request. A pair stands for that range of the request's own messages. */
export type RequestChange = Partial<Omit<ModelRequest, "messages">> & {
  messages: (Message | [number, number])[];
  /** The fields that were left out. */
  without?: string[];
};

/** What a hook's own model call used. */
export type Charge = Pick<ResourceUsage, "inputTokens" | "outputTokens" | "costUsd">;

export type GuardEvents = {
  /** The input enters the conversation, as `input` if middleware replaced it. */
  "input.checked": { input?: Message[] };
  /**
   * How the running model call's request differs from the standard one: first by a prompt builder, then by middleware.
   */
  "request.changed": { change: RequestChange };
  "guard.charged": { usage: Charge };
  /** Middleware has changed the reply or the result that comes next. What that was before is not stored. */
  "guard.altered": object;
  /** With `usage`, it also ends the model call that is running. */
  "guard.held": { held: Held; usage?: ResourceUsage };
  /** The call has run, and a person must say whether the model may see its result. */
  "tool.held": OfCall & { result: CallResult; message: string; durationMs: number };
};

export type GuardEvent = NewEvent<CoreEvents & GuardEvents>;

/** `correctedBy` names the middleware that has answered "correct" in this run. */
export type GuardedRun = Run & { approval?: Approval & { request?: Held }; correctedBy?: readonly string[] };

/**
 * `hasRefusedReply` means that the history holds a reply that middleware refused. The model sees it, but readers must
 * not.
 */
export type GuardedState = SessionState & { hasRefusedReply?: boolean };

export const guards: Feature<GuardEvents> = {
  events: {
    "input.checked": { required: [], apply: released, note: ({ input }) => input && "a guard changed the input" },
    "request.changed": { required: ["change"] },
    "guard.charged": { required: ["usage"], apply: (state, run, { usage }) => addUsage(state, run, usage) },
    "guard.altered": { required: [], note: () => "a guard changed a reply or a result" },
    "guard.held": { required: ["held"], countsTime: true, apply: runHeld },
    "tool.held": { required: ["call", "tool", "result", "message", "durationMs"], countsTime: true, apply: resultHeld },
  },
  on: {
    "model.replied"(state, run: GuardedRun, { problem }): GuardedState {
      const next = released(state, run);
      if (!isCorrection(problem)) return next;
      const correctedBy = [...(run.correctedBy ?? []), ...problem.by];
      return { ...withRun(next, run, { correctedBy }), hasRefusedReply: true };
    },
  },
  onResult: withInnerRead,
};

/** What a guard is holding back until a person approves, if anything. */
export function heldOf(run: GuardedRun): Held | undefined {
  return run.approval?.request;
}

/**
 * What is due for a run that a guard holds: the question to a person, then the release. Undefined if the run goes on as
 * usual.
 */
export function forHeld(run: Run): Command<GuardEvent>[] | undefined {
  const held = heldOf(run);
  return held && (forRunApproval(run) ?? release(run, held));
}

function release(run: Run, held: Held): Command<GuardEvent>[] | undefined {
  switch (held.hook) {
    case "onInput":
      return [record({ type: "input.checked", run: run.id, input: held.messages })];
    case "beforeModel":
      return undefined;
    case "afterModel": {
      // The reply's usage was counted when it was held, so none is counted now.
      const usage = { durationMs: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 };
      return [record({ type: "model.replied", run: run.id, ...held.reply, usage })];
    }
    case "onOutput":
      return [record(stopping(run, { status: "done", output: held.input }))];
  }
}

function released(state: SessionState, run: GuardedRun): SessionState {
  return run.approval ? withRun(state, run, { approval: undefined }) : state;
}

function runHeld(state: SessionState, run: GuardedRun, { held, usage }: GuardEvents["guard.held"]): SessionState {
  const next = withRun(state, run, { approval: { status: "due", request: held } });
  if (!usage) return next;
  const stopped = withRun(next, run, { model: { ...run.model, running: false } });
  return held.hook === "afterModel" ? settle(stopped, run, usage, held.reply.content) : refund(stopped, run);
}

function resultHeld(state: SessionState, run: Run, event: GuardEvents["tool.held"]): SessionState {
  const call: ApprovalCall = callOf(run, event.call);
  const { input, effect } = preparedOf(call);
  // The call is now known to have happened, whatever the person says about its result.
  const known = withoutUnknown(state, call);
  const next = effect === "read" ? known : withWrite(known, { ...about(run, call), input }, "done", withheldResult);
  const request = { message: event.message, input: textOf(event.result.content) };
  return withCall(next, run, call, { status: "new", withheld: event.result, approval: { status: "due", request } });
}
