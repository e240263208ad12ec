import { type Action, type PreparedCall, textOf } from "@agent/contracts";
import type { NewEvent } from "../journal/events.ts";
import { preparedOf } from "./apply-calls.ts";
import { doubtOf, ownerOf } from "./apply-doubts.ts";
import { boardEvents } from "./board.ts";
import { finishing, forDelegated, forDelegation } from "./children.ts";
import { type Command, record } from "./command.ts";
import { forkNote } from "./forks.ts";
import { askBefore } from "./interrupts.ts";
import { hasEnded, wantsTurn } from "./phases.ts";
import { lookBack } from "./rounds.ts";
import { type Call, isSameCall, isUnfinished, type Run, type SessionState } from "./state.ts";
import { childrenOf } from "./tree.ts";
import { withdrawal, withdrawTool } from "./withdraw.ts";
import { alreadyPendingResult, handoffResult } from "./wording.ts";

/** How many children of one run are at work at a time. Those that wait for a person do not count. */
const mostChildren = 32;

/**
 * What is due for the calls of one reply. Reads and children run side by side, and every person is asked at once.
 * Anything else waits for each earlier call that is not a read, might not be, or is waiting for a person.
 * A flow's steps never wait for each other: its code says what comes first.
 */
export function forCalls(state: SessionState, run: Run): Command[] {
  const commands: Command[] = [];
  let blocked = false;
  let room = mostChildren - childrenOf(state, run).filter(wantsTurn).length;
  for (const call of run.calls.filter(isUnfinished)) {
    const isRead = call.status !== "new" && call.status !== "waiting" && call.prepared?.effect === "read";
    const command = forCall(state, run, call);
    const takesTurns = command?.kind === "execute" || (command?.kind === "prepare" && call.carriedOver);
    const isOnBoard = call.status === "ready" && call.prepared?.action?.type === "board";
    const waits = blocked && (isOnBoard || (takesTurns && call.prepared?.effect !== "read"));
    if (command && !waits && (command.kind !== "delegate" || room-- > 0)) commands.push(command);
    blocked ||= !isRead && !run.flow;
  }
  return commands;
}

function forCall(state: SessionState, run: Run, call: Call): Command | undefined {
  const about = { run: run.id, call: call.id, tool: call.tool };
  if (call.status === "running" || call.status === "waiting" || call.status === "sleeping") return undefined;
  if (call.status === "delegated") return forDelegated(state, run, call);
  if (call.held) {
    const { result, message } = call.held;
    const timeoutMs = call.prepared?.approvalTimeoutMs;
    return { kind: "ask", ask: { kind: "approval", ...about, message, input: textOf(result.content), timeoutMs } };
  }
  if (call.status === "unknown") {
    const { next, runningUntil } = doubtOf(state, call);
    // A person who allows a retry cannot have seen what a running attempt goes on to do, so `reconcile` gets a last look.
    return next && { kind: "reconcile", run, call, notBefore: next.step === "retry" ? runningUntil : next.at };
  }
  if (call.lateResult) return record(finishing(run, call, call.lateResult));
  const notBefore = call.attempts.retryAt;
  // A step comes prepared, and a flow whose step has changed does not get this far.
  if (!run.flow && call.tool === withdrawTool.name) return record(...withdrawal(state, run, call));
  if (!run.flow && call.status === "new") return { kind: "prepare", run, call, notBefore };

  const prepared = preparedOf(call);
  const before = lookBack(state, run, call);
  if (before && "result" in before && !call.approval)
    return record({ type: "tool.finished", ...about, result: before.result, durationMs: 0, mark: "reused" });
  const ask = askBefore(run.id, call, prepared, before && "note" in before ? before.note : forkNote(state, prepared));
  const { action } = prepared;
  if (!ask && !action && prepared.effect === "read") return { kind: "execute", run, call, notBefore };
  // An earlier call of the reply may turn out to be the same one. Giving a worker the same task twice can be meant.
  const earlier = run.flow || action ? [] : run.calls.slice(0, run.calls.indexOf(call));
  if (earlier.some((other) => other.status === "new" && !other.prepared && other.tool === call.tool)) return undefined;
  const instead = repetition(state, run, call, prepared, earlier);
  if (instead) return record(instead);
  if (ask) return { kind: "ask", ask };
  return action ? { ...forAction(state, run, call, action), notBefore } : { kind: "execute", run, call, notBefore };
}

/** The calls that the driver carries out itself. */
function forAction(state: SessionState, run: Run, call: Call, action: Action): Command {
  const attempt = call.attempts.started + 1;
  const start: NewEvent = { type: "tool.started", run: run.id, call: call.id, tool: call.tool, attempt };
  switch (action.type) {
    case "delegate":
      return forDelegation(state, run, call);
    case "sleep":
      return record(start);
    case "board":
      return record(start, ...boardEvents(state, run, call, action.verb));
    case "handoff":
      return record(start, finishing(run, call, handoffResult(action.agent, run.handsTo)));
  }
}

/**
 * What to do instead of a call that the model has asked for before, and that is pending or may have happened.
 * It is checked even while the call is blocked: it turns on what the model knew when it asked.
 */
function repetition(
  state: SessionState,
  run: Run,
  call: Call,
  prepared: PreparedCall,
  earlier: Call[],
): NewEvent | undefined {
  const about = { run: run.id, call: call.id, tool: call.tool };
  const isSame = (other: Call): boolean => isSameCall(other.prepared, prepared) && !other.withdrawn;
  const doubt = state.doubts.find((other) => isSameCall(other, prepared));
  // To the model, a call is pending until it has been sent the result, even if that has come since it asked.
  const isPending =
    call.attempts.started === 0 &&
    !call.shownPending &&
    !call.approval &&
    (earlier.some(isSame) ||
      [...state.notices, ...(state.outer?.notices ?? [])].some((notice) => isSameCall(notice, prepared)) ||
      state.runs.some((other) => other !== run && other.calls.some((one) => one.shownPending && isSame(one))) ||
      (!prepared.action && isOpenUnderAnotherRoot(state, run, isSame)));
  if (isPending || (doubt && ownerOf(state, doubt))) {
    return { type: "tool.finished", ...about, result: alreadyPendingResult, durationMs: 0 };
  }
  if (!doubt || (prepared.effect !== "write" && !doubt.reason)) return undefined;
  const message = "The same call was made earlier, and may have happened.";
  return { type: "tool.doubted", ...about, reason: "repeated", error: { class: "fatal", code: "repeated", message } };
}

/** The conversation goes on while a child of an earlier run waits, and no model is shown that child's calls. */
function isOpenUnderAnotherRoot(state: SessionState, run: Run, isSame: (call: Call) => boolean): boolean {
  const root = run.parent?.root ?? run.id;
  return state.children.some(
    ({ parent, phase, calls }) =>
      parent?.root !== root && !hasEnded(phase) && calls.some((call) => isUnfinished(call) && isSame(call)),
  );
}
