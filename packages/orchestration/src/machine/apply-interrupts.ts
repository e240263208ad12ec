import { isSameJson } from "@agent/contracts";
import type { EventOf } from "../journal/events.ts";
import { callOf, preparedOf, withCall, withDoubt } from "./apply-calls.ts";
import { resolved } from "./apply-doubts.ts";
import { withHeldStatus } from "./guards.ts";
import { nextReminder } from "./interrupts.ts";
import {
  type Call,
  expected,
  findInterrupt,
  findRun,
  type OpenInterrupt,
  type Run,
  type SessionState,
} from "./state.ts";
import { answerResult, deniedResult, expiredResult, withheldResult } from "./wording.ts";

export function opened(state: SessionState, event: EventOf<"interrupt.opened">): SessionState {
  const { call, interrupt, remindAt } = event;
  const earlier = findInterrupt(state, interrupt.id);
  const open: OpenInterrupt = {
    interrupt,
    call,
    expiresAt: interrupt.expiresAt === undefined ? undefined : Date.parse(interrupt.expiresAt),
    reminder: earlier ? earlier.reminder : remindAt === undefined ? undefined : { at: remindAt, count: 0 },
  };
  const next = { ...state, interrupts: [...without(state, interrupt.id).interrupts, open] };
  if (interrupt.kind === "unknown-outcome") {
    const doubt = expected(
      state.doubts.find((other) => other.call === call),
      "a call in doubt",
    );
    return withDoubt(next, { ...doubt, interrupt: interrupt.id, next: undefined });
  }
  if (call === "") return withHeldStatus(next, runOf(next, open), "asked");
  return changeCall(next, open, (call) => {
    if (interrupt.kind === "question" || call.held) return { status: "waiting" };
    const { granted, edited } = call.approval ?? {};
    const drifts = granted !== undefined && granted.fingerprint === preparedOf(call).fingerprint;
    return { status: "waiting", approval: { edited, drifts } };
  });
}

export function answered(state: SessionState, event: EventOf<"interrupt.answered">): SessionState {
  const { answer, edited } = event;
  const open = openOf(state, event.interrupt);
  const next = without(state, event.interrupt);
  if (open.call === "")
    return withHeldStatus(next, runOf(next, open), answer.type === "approve" ? "approved" : "denied");
  switch (answer.type) {
    case "approve":
      return changeCall(next, open, (call) => approved(call, edited));
    case "deny":
      return changeCall(next, open, ({ held }) => ({
        status: "finished",
        result: held ? withheldResult : deniedResult(answer.reason),
      }));
    case "reply": {
      const result = answerResult(runOf(next, open), answer.value);
      return changeCall(next, open, () => ({ status: "finished", result }));
    }
    case "happened":
    case "not-happened": {
      const doubt = state.doubts.find(({ interrupt }) => interrupt === event.interrupt);
      return resolved(next, expected(doubt, "a call in doubt"), answer, event.at);
    }
  }
}

/** Only expiry changes the call. For every other reason, the event before this one has. */
export function closed(state: SessionState, event: EventOf<"interrupt.closed">): SessionState {
  const open = openOf(state, event.interrupt);
  const next = without(state, event.interrupt);
  if (event.reason !== "expired") return next;
  if (open.call === "") return withHeldStatus(next, runOf(next, open), "denied");
  return changeCall(next, open, ({ held }) => ({
    status: "finished",
    result: held ? withheldResult : expiredResult(open.interrupt.kind),
  }));
}

export function announced(
  state: SessionState,
  event: EventOf<"interrupt.announced" | "interrupt.reminded">,
): SessionState {
  const open = openOf(state, event.interrupt);
  const reminder = event.type === "interrupt.reminded" ? nextReminder(open.reminder?.count ?? 0, event.at) : undefined;
  return { ...state, interrupts: state.interrupts.map((other) => (other === open ? { ...open, reminder } : other)) };
}

/** The call is prepared again, under the code that will run it. The approval then covers it, or it is asked anew. */
function approved(call: Call, edit: EventOf<"interrupt.answered">["edited"]): Partial<Call> {
  if (call.held) return { status: "finished", result: call.held.result };
  const seen = preparedOf(call);
  const isEdited = edit !== undefined && !isSameJson(edit.input, seen.input);
  const prepared = isEdited ? { ...seen, transformed: undefined, asked: undefined, ...edit } : seen;
  const { input, fingerprint, transformed } = prepared;
  return {
    status: "new",
    prepared,
    arguments: JSON.stringify(input),
    approval: {
      ...call.approval,
      granted: { input, fingerprint, transformed },
      edited: call.approval?.edited || isEdited,
    },
  };
}

function changeCall(state: SessionState, open: OpenInterrupt, change: (call: Call) => Partial<Call>): SessionState {
  const run = runOf(state, open);
  return withCall(state, run, open.call, change(callOf(run, open.call)));
}

function runOf(state: SessionState, open: OpenInterrupt): Run {
  return expected(findRun(state, open.interrupt.runId), "a run");
}

function openOf(state: SessionState, id: string): OpenInterrupt {
  return expected(findInterrupt(state, id), "an interrupt");
}

function without(state: SessionState, id: string): SessionState {
  return { ...state, interrupts: state.interrupts.filter(({ interrupt }) => interrupt.id !== id) };
}
