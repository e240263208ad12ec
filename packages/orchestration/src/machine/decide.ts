import type { Limits } from "@agent/contracts";
import { loopNotice, stuckInLoop } from "../features/loops/loops.ts";
import { isGoingOn, ownerOf } from "./apply-doubts.ts";
import { exceeded, limitsOf, spentBudget } from "./budget.ts";
import { type Command, fail, record } from "./command.ts";
import { forCalls } from "./decide-calls.ts";
import { forHeld } from "./guards.ts";
import { askAbout, deadlines } from "./interrupts.ts";
import { hasEnded, wantsTurn } from "./phases.ts";
import { type Doubt, expected, findRun, type Run, type SessionState } from "./state.ts";
import { isNapping } from "./steps.ts";
import { ancestorsOf, childrenOf, descendantsOf, seenBy } from "./tree.ts";

/** A run that brings down each process that takes it over would otherwise be swept up for ever. */
const mostRecoveries = 10;

/** What is due, most urgent first. It reads only the state, so recovery needs no path of its own. */
export function decide(state: SessionState): Command[] {
  const unasked = state.doubts.find((doubt) => needsPerson(state, doubt));
  if (unasked) return [{ kind: "ask", ask: askAbout(unasked) }];

  const hasStopped = (run: Run): boolean =>
    run.phase === "finalizing" && !isBusy(run) && childrenOf(state, run).every(({ phase }) => hasEnded(phase));
  const stopped = state.children.find(hasStopped) ?? state.runs.find(hasStopped);
  if (stopped) {
    const ending = expected(stopped.ending, "an ending");
    return [record({ type: "run.finished", run: stopped.id, ending, usage: stopped.usage })];
  }

  const timed = deadlines(state).map(({ event, at }) => ({ ...record(event), notBefore: at }));
  return [...timed, ...forRun(state, currentRun(state))];
}

/** Whether a run needs a driver. */
export function hasWork(state: SessionState): boolean {
  return state.origin !== "imported" && state.runs.some(wantsTurn);
}

/** When the session next needs a driver. While it has work, that is a time in the past which seldom changes. */
export function dueAt(state: SessionState): number | undefined {
  if (state.origin === "imported") return undefined;
  const waiting = state.runs.find(wantsTurn);
  if (waiting) return waiting.queued.at;
  return earliest(deadlines(state).map(({ at }) => at));
}

/** The run whose turn it is: the active one, else the last speaker, then those that were answered, then new inputs. */
export function currentRun(state: SessionState): Run | undefined {
  if (state.active !== undefined) return findRun(state, state.active);
  const waiting = state.runs.filter(wantsTurn);
  return waiting.find((run) => run.id === state.speaker) ?? waiting.find((run) => !run.input || run.held) ?? waiting[0];
}

function isBusy(run: Run): boolean {
  return run.model.running || run.calls.some((call) => call.status === "running");
}

/** Only a run that is going on can reconcile or retry. */
function needsPerson(state: SessionState, doubt: Doubt): boolean {
  if (!doubt.next) return false;
  const run = ownerOf(state, doubt);
  return doubt.next.step === "ask" || !run || !isGoingOn(run);
}

function forRun(state: SessionState, run: Run | undefined): Command[] {
  if (!run || run.phase === "finalizing") return [];
  if (run.recoveries > mostRecoveries) {
    const message = `The run's process stopped ${run.recoveries} times in a row at the same step. See whether that step brings it down, then resume.`;
    return [fail(run, { code: "crash_loop", message })];
  }
  if (!run.terms) return [{ kind: "activate", run }];

  if (Boolean(run.terms.isFlow) !== Boolean(run.flow) && !run.input) {
    const message = `"${run.agent}" was ${run.flow ? "a flow" : "an agent"} when this run began, and is not now. Put that back and resume, or start a new run.`;
    return [fail(run, { code: "flow_changed", message })];
  }

  const limits = limitsOf(run);
  const commands = forOwnWork(state, run, limits);
  for (const child of childrenOf(state, run)) if (wantsTurn(child)) commands.push(...forRun(state, child));
  if (limits.durationMs === undefined) return commands;
  const notBefore = run.clockedAt + limits.durationMs - run.activeMs;
  return [{ ...fail(run, exceeded("durationMs", limits.durationMs)), notBefore }, ...commands];
}

function forOwnWork(state: SessionState, run: Run, limits: Limits): Command[] {
  const seen = seenBy(state, run);
  const held = forHeld(run);
  if (!held && run.phase !== "awaiting_tools") return forModel(seen, run, limits);
  const stuck = held ? undefined : stuckInLoop(run, limits);
  if (stuck) return [fail(run, stuck)];
  const commands = held ?? forCalls(seen, run);
  const isIdle =
    commands.length === 0 && !isBusy(run) && !run.calls.some(isNapping) && !childrenOf(state, run).some(wantsTurn);
  if (run.flow && !held) return [{ kind: "flow", run, isIdle }, ...commands];
  return isIdle ? [record({ type: "run.paused", run: run.id })] : commands;
}

function forModel(state: SessionState, run: Run, limits: Limits): Command[] {
  if (run.model.running) return [];
  if (run.input) return [{ kind: "check", run }];
  if (run.handsTo !== undefined && run.handsTo !== run.agent)
    return [record({ type: "run.handed", run: run.id, agent: run.handsTo })];
  const { consolidation } = run;
  if (consolidation) {
    if (state.consolidated >= state.history.length) {
      return [record({ type: "run.stopping", run: run.id, ending: { status: "done", output: [] } })];
    }
    if (consolidation.known === undefined) return [{ kind: "recall", run }];
    if (consolidation.facts !== undefined) return [{ kind: "save", run }];
  } else if (run.terms?.recalls && !run.hasRecalled && run.usage.modelCalls === 0) return [{ kind: "recall", run }];

  for (const payer of [run, ...ancestorsOf(state, run)].reverse()) {
    const spent = spentBudget(state, run, payer, payer === run ? limits : limitsOf(payer));
    if (!spent) continue;
    // Calls in flight are paid for, and may give back some of what they reserved, so they are let finish.
    return descendantsOf(state, payer).some(({ model }) => model.running) ? [] : [fail(payer, spent)];
  }
  const notice = loopNotice(run, limits);
  return [notice ? record(notice) : { kind: "model", run, notBefore: run.model.retryAt }];
}

function earliest(times: number[]): number | undefined {
  return times.length === 0 ? undefined : times.reduce((a, b) => Math.min(a, b));
}
