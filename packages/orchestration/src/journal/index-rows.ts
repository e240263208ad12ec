import type { Answer, CloseReason, Interrupt, InterruptRow, RunInfo, RunRow, RunStatus } from "@agent/contracts";
import { actionsForRow } from "../features/receipt/stored-receipt.ts";
import { expected, findInterrupt, findRun, type Run, type SessionState } from "../machine/state.ts";
import { wakings } from "../machine/steps.ts";
import { descendantsOf } from "../machine/tree.ts";
import type { JournalEvent } from "./events.ts";

/**
 * A run row's JSON. `firstSeq` is the run's first event, and `seq` the one that gave it this status.
 * `info.actions` may be missing or out of date: read it with `actionsOf`.
 */
export type RunRecord = { info: RunInfo; inputHash: string; firstSeq: number; seq: number; consolidates?: true };

/** An interrupt row's JSON. One that is closed has an answer or a reason. */
export type InterruptRecord = { interrupt: Interrupt; answer?: Answer; reason?: CloseReason };

export type Change = { session: string; before: SessionState; event: JournalEvent; after: SessionState };

/** Whether the event changed the status, title or agent of the top-level run `id`, or gave it an interrupt. Children have no rows. */
export function changesRunRow({ before, event, after }: Change, id: string): boolean {
  const run = findRun(after, id);
  const earlier = findRun(before, id);
  if (!run || !earlier) return run !== undefined;
  const isRestated = event.type === "interrupt.opened" || run.goal !== earlier.goal || run.agent !== earlier.agent;
  return statusOf(before, earlier) !== statusOf(after, run) || isRestated;
}

export function runRowAfter({ session, event, after }: Change, id: string): RunRow {
  const run = expected(findRun(after, id), "a run");
  const status = statusOf(after, run);
  const sleeps = status === "paused" ? wakings([run, ...descendantsOf(after, run)]).map(({ at }) => at) : [];
  const info = {
    runId: run.id,
    session,
    ...(run.ending?.status === status ? run.ending : { status }),
    ...(sleeps.length > 0 && { wakesAt: new Date(sleeps.reduce((a, b) => Math.min(a, b))).toISOString() }),
    usage: run.usage,
    interrupts: after.interrupts.map(({ interrupt }) => interrupt).filter(({ rootRunId }) => rootRunId === run.id),
    actions: actionsForRow(run.receipt),
    agent: run.agent,
    scope: after.scope,
    traceId: run.traceId,
    title: run.consolidation ? "(consolidation)" : [...run.goal.slice(0, 160)].slice(0, 80).join(""),
    createdAt: new Date(run.queued.at).toISOString(),
    updatedAt: new Date(event.at).toISOString(),
  } as RunInfo;
  const record: RunRecord = {
    info,
    inputHash: run.inputHash,
    firstSeq: run.queued.seq,
    seq: after.seq,
    consolidates: run.consolidation && true,
  };
  return { id: run.id, session, scope: after.scope, status, json: JSON.stringify(record) };
}

/** The row to store if the event opened or closed an interrupt. */
export function changedInterruptRow({ session, before, event, after }: Change): InterruptRow | undefined {
  const row = (open: boolean, record: InterruptRecord): InterruptRow => ({
    id: record.interrupt.id,
    session,
    scope: after.scope,
    open,
    json: JSON.stringify(record),
  });
  if (event.type === "interrupt.opened") return row(true, { interrupt: event.interrupt });
  if (event.type !== "interrupt.answered" && event.type !== "interrupt.closed") return undefined;
  const ending = event.type === "interrupt.closed" ? { reason: event.reason } : { answer: event.answer };
  const open = findInterrupt(before, event.interrupt);
  return open && row(false, { interrupt: open.interrupt, ...ending });
}

export function isAtRest(status: RunStatus): boolean {
  return status !== "queued" && status !== "running";
}

function statusOf(state: SessionState, { id, phase }: Run): RunStatus {
  if (phase === "done" || phase === "failed" || phase === "cancelled") return phase;
  if (phase === "awaiting_answer") return "paused";
  return state.active === id ? "running" : "queued";
}
