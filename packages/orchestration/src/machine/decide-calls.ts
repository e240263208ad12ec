import { type PreparedCall, textOf } from "@agent/contracts";
import type { NewEvent } from "../journal/events.ts";
import { preparedOf } from "./apply-calls.ts";
import { doubtOf, ownerOf } from "./apply-doubts.ts";
import { type Command, record } from "./command.ts";
import { askBefore } from "./interrupts.ts";
import { type Call, isSameCall, isUnfinished, type Run, type SessionState } from "./state.ts";
import { withdrawal, withdrawTool } from "./withdraw.ts";
import { alreadyPendingResult } from "./wording.ts";

/**
 * What is due for the calls of one reply. Reads run side by side, and every person is asked at once.
 * Anything else waits for each earlier call that is not a read, might not be, or is waiting for a person.
 */
export function forCalls(state: SessionState, run: Run): Command[] {
  const commands: Command[] = [];
  let blocked = false;
  for (const call of run.calls.filter(isUnfinished)) {
    const isRead = call.status !== "new" && call.status !== "waiting" && call.prepared?.effect === "read";
    const command = forCall(state, run, call);
    const takesTurns = command?.kind === "execute" || (command?.kind === "prepare" && call.carriedOver);
    if (command && !(blocked && takesTurns && call.prepared?.effect !== "read")) commands.push(command);
    blocked ||= !isRead;
  }
  return commands;
}

function forCall(state: SessionState, run: Run, call: Call): Command | undefined {
  const about = { run: run.id, call: call.id, tool: call.tool };
  if (call.status === "running" || call.status === "waiting") return undefined;
  if (call.held) {
    const { result, message } = call.held;
    return {
      kind: "ask",
      ask: {
        kind: "approval",
        ...about,
        message,
        input: textOf(result.content),
        timeoutMs: call.prepared?.approvalTimeoutMs,
      },
    };
  }
  if (call.status === "unknown") {
    const { next, runningUntil } = doubtOf(state, call);
    // A person who allows a retry cannot have seen what a running attempt goes on to do, so `reconcile` gets a last look.
    return next && { kind: "reconcile", run, call, notBefore: next.step === "retry" ? runningUntil : next.at };
  }
  if (call.lateResult) return record({ type: "tool.finished", ...about, result: call.lateResult, durationMs: 0 });
  if (call.tool === withdrawTool.name) return record(...withdrawal(state, run, call));
  const notBefore = call.attempts.retryAt;
  if (call.status === "new") return { kind: "prepare", run, call, notBefore };

  const prepared = preparedOf(call);
  const ask = askBefore(run.id, call, prepared);
  if (!ask && prepared.effect === "read") return { kind: "execute", run, call, notBefore };
  // An earlier call of the reply may turn out to be the same one.
  const earlier = run.calls.slice(0, run.calls.indexOf(call));
  if (earlier.some((other) => other.status === "new" && !other.prepared && other.tool === call.tool)) return undefined;
  const instead = repetition(state, run, call, prepared, earlier);
  if (instead) return record(instead);
  return ask ? { kind: "ask", ask } : { kind: "execute", run, call, notBefore };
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
      state.notices.some((notice) => isSameCall(notice, prepared)) ||
      state.runs.some((other) => other !== run && other.calls.some((one) => one.shownPending && isSame(one))));
  if (isPending || (doubt && ownerOf(state, doubt))) {
    return { type: "tool.finished", ...about, result: alreadyPendingResult, durationMs: 0 };
  }
  if (!doubt || (prepared.effect !== "write" && !doubt.reason)) return undefined;
  const message = "The same call was made earlier, and may have happened.";
  return { type: "tool.doubted", ...about, reason: "repeated", error: { class: "fatal", code: "repeated", message } };
}
