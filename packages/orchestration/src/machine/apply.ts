import { loopNoticed } from "../features/loops/loops.ts";
import { withReceipts } from "../features/receipt/apply-receipt.ts";
import type { EventType, JournalEvent } from "../journal/events.ts";
import * as calls from "./apply-calls.ts";
import * as context from "./apply-context.ts";
import * as doubts from "./apply-doubts.ts";
import * as interrupts from "./apply-interrupts.ts";
import * as model from "./apply-model.ts";
import * as runs from "./apply-runs.ts";
import { boardWritten } from "./board.ts";
import { childQueued } from "./children.ts";
import { forked } from "./forks.ts";
import * as guards from "./guards.ts";
import { expected, findRun, type SessionState, withRun } from "./state.ts";
import { stepReached } from "./steps.ts";
import { clockedTo, folded, seenBy } from "./tree.ts";

/** The next state. Pure: it reads no clock and leaves `state` as it was. Throws if the event cannot follow. */
export function apply(state: SessionState, event: JournalEvent): SessionState {
  const child = state.children.find(({ id }) => id === event.run);
  const next = change(clocked(child ? seenBy(state, child) : state, event), event);
  return { ...withReceipts(child ? folded(next, child) : next, event), seq: state.seq + 1 };
}

function change(state: SessionState, event: JournalEvent): SessionState {
  // These can concern a run that is not in the state: not yet, or no longer.
  switch (event.type) {
    case "run.queued":
      return runs.queued(state, event);
    case "child.queued":
      return childQueued(state, event);
    case "session.cleared":
      return context.cleared(state);
    case "session.forked":
      return forked(state, event);
    case "session.imported":
      return { ...state, origin: "imported" };
    case "tool.late":
      return doubts.late(state, event);
    case "tool.lingering":
      return doubts.lingering(state, event);
    case "interrupt.opened":
      return interrupts.opened(state, event);
    case "interrupt.answered":
      return interrupts.answered(state, event);
    case "interrupt.closed":
      return interrupts.closed(state, event);
    case "interrupt.announced":
    case "interrupt.reminded":
      return interrupts.announced(state, event);
  }

  const run = expected(findRun(state, event.run), "a run");
  switch (event.type) {
    case "run.started":
    case "run.continued":
      return runs.activated(state, run, event);
    case "run.handed":
      return runs.handed(state, run, event);
    case "step.reached":
      return stepReached(state, run, event);
    case "board.written":
      return boardWritten(state, run, event);
    case "run.revised":
      return withRun(state, run, { terms: event.terms });
    case "run.resumed":
      return runs.resumed(state, run, event);
    case "run.recovered":
      return runs.recovered(state, run, event);
    case "run.paused":
      return runs.paused(state, run);
    case "run.stopping":
      return runs.stopping(state, run, event);
    case "run.finished":
      return runs.finished(state, run, event);
    case "model.started":
      return model.started(state, run, event);
    case "model.replied":
      return model.replied(state, run, event);
    case "model.failed":
      return model.failed(state, run, event);
    case "summary.started":
      return context.summaryStarted(state, run, event);
    case "context.compacted":
      return context.compacted(state, run, event);
    case "memory.recalled":
      return context.recalled(state, run, event);
    case "memory.saved":
      return context.saved(state, run, event);
    case "input.checked":
      return runs.admitted(state, run, event.input);
    case "guard.held":
      return guards.held(state, run, event);
    case "guard.charged":
      return guards.guardCharged(state, run, event);
    case "tool.held":
      return guards.resultHeld(state, run, event);
    case "loop.noticed":
      return loopNoticed(state, run, event);
    case "request.changed":
    case "guard.altered":
    case "text.retracted":
      return state;
    case "tool.prepared":
      return calls.prepared(state, run, event);
    case "tool.started":
      return calls.started(state, run, event);
    case "tool.failed":
      return calls.failed(state, run, event);
    case "tool.doubted":
      return doubts.doubted(state, run, event);
    case "tool.reconciled":
      return doubts.reconciled(state, run, event);
    case "tool.withdrawn":
      return calls.withdrawn(state, run, event);
    case "tool.finished":
      return calls.finished(state, run, event);
  }
}

/** Events that prove a driver was at work. Others can come while no process runs, and that time is not the run's. */
const clockedTypes = new Set<EventType>([
  "model.replied",
  "model.failed",
  "model.started",
  "context.compacted",
  "tool.started",
  "tool.finished",
  "tool.failed",
  "tool.doubted",
  "tool.reconciled",
  "tool.held",
  "guard.held",
]);

function clocked(state: SessionState, { type, run: id, at }: JournalEvent): SessionState {
  const run = clockedTypes.has(type) ? findRun(state, id) : undefined;
  return run ? withRun(state, run, clockedTo(run, at)) : state;
}
