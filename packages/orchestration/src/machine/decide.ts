import type { Limits } from "@agent/contracts";
import { type Command, fail, record } from "../core/command.ts";
import { childrenAtWork, expected, findRun, isFlow } from "../core/lookups.ts";
import { grouped, matching } from "../core/paged.ts";
import { hasEnded, wantsTurn } from "../core/phases.ts";
import type { Call, Run, SessionState } from "../core/state.ts";
import { hasApproval } from "../features/approvals/approvals.ts";
import { forSpentBudget, forTimeLimit, limitsOf } from "../features/budget/limits.ts";
import { seenBy } from "../features/children/child-conversation.ts";
import { forHeld } from "../features/guards/guards.ts";
import { loopNotice, stuckInLoop } from "../features/loops/loops.ts";
import { forUnaffordableInput } from "../features/refusals/before-request.ts";
import { withSearchNamed } from "../features/refusals/results.ts";
import { forSearchWithinLimits } from "../features/refusals/within-limits.ts";
import { sleepsBriefly } from "../features/timers/sleeps.ts";
import { askAboutUnknown } from "../features/unknown-outcomes/asking.ts";
import { beforeAgentStep } from "../kinds/agent/agent.ts";
import { beforePass, isConsolidation } from "../kinds/consolidation/consolidation.ts";
import { nextDeadlines } from "./consequences.ts";
import { forCalls, mostAtOnce } from "./decide-calls.ts";
import type { AnyEvent } from "./features.ts";

/** Something that is due, which may be to record any event. */
export type Decision = Command<AnyEvent>;

const finalizing = matching<Run>(({ phase }) => phase === "finalizing");
const unendedByParent = grouped<Run>(({ phase, parent }) => (hasEnded(phase) ? undefined : parent?.run));
const runningCalls = matching<Call>(({ status }) => status === "running");

/**
 * What is due, most urgent first. It reads only the state, so recovery needs no path of its own. Of a long list of like
 * things, such as deadlines, it gives only the first, so it must be asked again after each event.
 */
export function decide(state: SessionState): Decision[] {
  const ask = askAboutUnknown(state);
  if (ask) return [ask];

  const hasStopped = (run: Run): boolean =>
    run.phase === "finalizing" && !isBusy(run) && unendedByParent(state.children, run.id, 1).length === 0;
  // When a run stops with thousands of children, it is nearly always the first of those left that can finish.
  const stopped =
    finalizing(state.children, mostAtOnce).find(hasStopped) ??
    finalizing(state.children).find(hasStopped) ??
    state.runs.find(hasStopped);
  if (stopped) {
    const ending = expected(stopped.ending, "an ending");
    return [record({ type: "run.finished", run: stopped.id, ending, usage: stopped.usage })];
  }

  const timed = nextDeadlines(state).map(({ event, at }) => ({ ...record(event), notBefore: at }));
  return [...timed, ...forRun(state, currentRun(state))];
}

/** Whether a run needs a driver. */
export function hasWork(state: SessionState): boolean {
  return state.origin !== "imported" && state.runs.some(wantsTurn);
}

/** When the session next needs a driver. While it has work, that is a time in the past, which seldom changes. */
export function dueAt(state: SessionState): number | undefined {
  if (state.origin === "imported") return undefined;
  return state.runs.find(wantsTurn)?.queued.at ?? earliest(nextDeadlines(state));
}

export function earliest(times: readonly { at: number }[]): number | undefined {
  return times.length === 0 ? undefined : times.reduce((first, { at }) => Math.min(first, at), Infinity);
}

/** The run whose turn it is: the active one, else the last speaker, then those that were answered, then new inputs. */
export function currentRun(state: SessionState): Run | undefined {
  if (state.active !== undefined) return findRun(state, state.active);
  const waiting = state.runs.filter(wantsTurn);
  const speaker = waiting.find((run) => run.id === state.conversation.speaker);
  return speaker ?? waiting.find(hasStarted) ?? waiting[0];
}

/** Whether the run has had a turn. It may have paused before its input was let in. */
export function hasStarted(run: Run): boolean {
  return !run.input || hasApproval(run);
}

function isBusy(run: Run): boolean {
  return run.model.running || runningCalls(run.calls, 1).length > 0;
}

/** What is due for the run and its descendants. */
function forRun(state: SessionState, run: Run | undefined): Decision[] {
  if (!run || run.phase === "finalizing") return [];
  if (!run.config) return [{ kind: "activate", run }];

  if (Boolean(run.config.isFlow) !== isFlow(run) && !run.input) {
    const message = `"${run.agent}" was ${isFlow(run) ? "a flow" : "an agent"} when this run began, and is not now. Put that back and resume, or start a new run.`;
    return [fail(run, { code: "flow_changed", message })];
  }

  const limits = limitsOf(run);
  const timeUp = forTimeLimit(run, limits).map((command) => withSearchNamed(run, command));
  const commands: Decision[] = [...timeUp, ...forOwnWork(seenBy(state, run), run, limits)];
  for (const child of childrenAtWork(state, run, mostAtOnce)) commands.push(...forRun(state, child));
  return commands;
}

function forOwnWork(state: SessionState, run: Run, limits: Limits): Decision[] {
  const held = forHeld(run);
  if (held) return orPause(state, run, held);
  if (run.model.running) return [];
  if (run.input) return [{ kind: "check", run }];
  if (isConsolidation(run)) return forModel(state, run, limits, beforePass(state, run));
  if (isFlow(run)) {
    const commands = forCalls(state, run);
    return [{ kind: "flow", run, isIdle: isIdle(state, run, commands) }, ...commands];
  }
  if (run.phase !== "awaiting_tools") return forModel(state, run, limits, beforeAgentStep(run));
  const stuck = stuckInLoop(run, limits);
  return stuck ? [fail(run, stuck)] : orPause(state, run, forCalls(state, run));
}

/** The run's next model call, unless something must come `first` or its budget is spent. */
function forModel(state: SessionState, run: Run, limits: Limits, first: Decision | undefined): Decision[] {
  if (first) return [first];
  const reduction = forSearchWithinLimits(state, run);
  if (reduction) return [reduction];
  const notice = loopNotice(run, limits);
  const next: Decision = notice ? record(notice) : { kind: "model", run, notBefore: run.model.retryAt };
  const spent = forSpentBudget(state, run, limits)?.map((command) => withSearchNamed(run, command));
  const omission = spent && forUnaffordableInput(state, run, limits);
  return omission ? [omission] : (spent ?? [next]);
}

function orPause(state: SessionState, run: Run, commands: Decision[]): Decision[] {
  return isIdle(state, run, commands) ? [record({ type: "run.paused", run: run.id })] : commands;
}

/** Whether the run can only wait: nothing is due, and nothing is running for it or its children. */
function isIdle(state: SessionState, run: Run, due: readonly Decision[]): boolean {
  return due.length === 0 && !isBusy(run) && !sleepsBriefly(run) && childrenAtWork(state, run, 1).length === 0;
}
