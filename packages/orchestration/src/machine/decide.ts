import type { RunError } from "@agent/contracts";
import type { NewEvent } from "../journal/events.ts";
import { isUnfinished } from "./apply-calls.ts";
import { exceeded, limitsOf, spentBudget } from "./budget.ts";
import { hasEnded } from "./phases.ts";
import { type Call, type Doubt, expected, findRun, type Run, type SessionState } from "./state.ts";
import { alreadyPendingResult } from "./wording.ts";

export type Work = { kind: "model"; run: Run } | { kind: "prepare" | "execute"; run: Run; call: Call };

/** Something that is due, at once or from `notBefore`. */
export type Command = { notBefore?: number } & (
  | Work
  | { kind: "record"; event: NewEvent }
  /** Give the run its turn, under today's code. */
  | { kind: "activate"; run: Run }
  /** Ask a person whether the write happened. */
  | { kind: "ask"; doubt: Doubt }
);

/** What is due, most urgent first. It reads only the state, so recovery needs no path of its own. */
export function decide(state: SessionState): Command[] {
  const unasked = state.doubts.find((doubt) => doubt.reason && !doubt.interrupt);
  if (unasked) return [{ kind: "ask", doubt: unasked }];

  const stopped = state.runs.find((run) => run.phase === "finalizing" && !isBusy(run));
  if (stopped) {
    const ending = expected(stopped.ending, "an ending");
    return [{ kind: "record", event: { type: "run.finished", run: stopped.id, ending, usage: stopped.usage } }];
  }

  const run = currentRun(state);
  if (!run || run.phase === "finalizing") return [];
  if (!run.terms) return [{ kind: "activate", run }];

  const limits = limitsOf(run);
  const commands = run.phase === "awaiting_tools" ? forCalls(state, run) : forModel(run, spentBudget(run, limits));
  if (limits.durationMs === undefined) return commands;
  const notBefore = run.clockedAt + limits.durationMs - run.activeMs;
  return [{ ...fail(run, exceeded("durationMs", limits.durationMs)), notBefore }, ...commands];
}

/** Whether the session needs a driver. */
export function hasWork(state: SessionState): boolean {
  return state.runs.some(wantsTurn);
}

/** The run whose turn it is: the active one, else the last speaker, then those that were answered, then new inputs. */
export function currentRun(state: SessionState): Run | undefined {
  if (state.active !== undefined) return findRun(state, state.active);
  const waiting = state.runs.filter(wantsTurn);
  return waiting.find((run) => run.id === state.speaker) ?? waiting.find((run) => !run.input) ?? waiting[0];
}

export function wantsTurn(run: Run): boolean {
  return !hasEnded(run.phase) && run.phase !== "awaiting_answer";
}

function isBusy(run: Run): boolean {
  return run.model.running || run.calls.some((call) => call.status === "running");
}

function forModel(run: Run, spent: RunError | undefined): Command[] {
  if (run.model.running) return [];
  return [spent ? fail(run, spent) : { kind: "model", run, notBefore: run.model.retryAt }];
}

/** Reads run side by side. Anything else waits for every earlier call that is not a read, or might not be. */
function forCalls(state: SessionState, run: Run): Command[] {
  const commands: Command[] = [];
  let blocked = false;
  for (const call of run.calls.filter(isUnfinished)) {
    const isRead = call.status !== "new" && call.prepared?.effect === "read";
    const notBefore = call.attempts.retryAt;
    if (call.status === "new") commands.push({ kind: "prepare", run, call, notBefore });
    if (call.status === "ready") {
      // Checked even while blocked: it turns on what the model knew when it asked, and later turns may tell it more.
      const event = isRead ? undefined : repetition(state, run, call);
      if (event) commands.push({ kind: "record", event });
      else if (isRead || !blocked) commands.push({ kind: "execute", run, call, notBefore });
    }
    blocked ||= !isRead;
  }
  if (commands.length > 0 || isBusy(run)) return commands;
  return [{ kind: "record", event: { type: "run.paused", run: run.id } }];
}

/** What to do instead of a write that the model has asked for before, and that is pending or may have happened. */
function repetition(state: SessionState, run: Run, call: Call): NewEvent | undefined {
  const { identity } = expected(call.prepared, "a prepared call");
  const about = { run: run.id, call: call.id, tool: call.tool };
  const doubt = state.doubts.find((other) => other.identity === identity);
  if (doubt && !doubt.reason) {
    const message = "The same call threw earlier, and may have happened.";
    return { type: "tool.doubted", ...about, reason: "repeated", error: { class: "fatal", code: "repeated", message } };
  }
  // To the model, a call is pending until it has been sent the result, even if that has come since it asked.
  const isOwed = (other: Call): boolean => other.shownPending === true && other.prepared?.identity === identity;
  const isPending =
    state.notices.some((notice) => notice.identity === identity) ||
    state.runs.some((other) => other !== run && other.calls.some(isOwed));
  return doubt || isPending
    ? { type: "tool.finished", ...about, result: alreadyPendingResult, durationMs: 0 }
    : undefined;
}

function fail(run: Run, error: RunError): Command {
  return { kind: "record", event: { type: "run.stopping", run: run.id, ending: { status: "failed", error } } };
}
