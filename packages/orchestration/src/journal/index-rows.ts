import {
  type Answer,
  BelayError,
  type CloseReason,
  type Interrupt,
  type InterruptRow,
  type RowQuery,
  type RunInfo,
  type RunRow,
  type RunStatus,
  type Store,
} from "@agent/contracts";
import { unknownRun } from "../core/errors.ts";
import { descendantsOf, findInterrupt, findRun, interruptsOf, runOf } from "../core/lookups.ts";
import type { Run, SessionState } from "../core/state.ts";
import { iso } from "../core/time.ts";
import type { ReceiptRun } from "../features/receipt/receipt.ts";
import { wakeUps } from "../features/timers/sleeps.ts";
import { isConsolidation } from "../kinds/consolidation/consolidation.ts";
import { earliest } from "../machine/decide.ts";
import type { JournalEvent } from "../machine/features.ts";
import { actionsForRow } from "./stored-receipt.ts";

// Index rows are written with the events, so that lists and outcomes can be read without folding a journal.

/**
 * A run row's JSON. `firstSeq` is the run's first event, and `seq` the one that gave it this status.
 * `info.actions` may be missing or out of date: read it with `actionsOf`.
 */
export type RunRecord = { info: RunInfo; inputHash: string; firstSeq: number; seq: number; consolidates?: true };

/** An interrupt row's JSON. One that is closed has an answer or a reason. */
export type InterruptRecord = { interrupt: Interrupt; answer?: Answer; reason?: CloseReason };

export const rowsPerPage = 500;

export function recordOf(row: RunRow): RunRecord {
  return JSON.parse(row.json) as RunRecord;
}

/** One event, with the state before and after it. */
export type Change = { session: string; before: SessionState; event: JournalEvent; after: SessionState };

/**
 * Whether the event changed the status, title or agent of the top-level run `id`, or gave it an interrupt. Children
 * have no rows.
 */
export function changesRunRow({ before, event, after }: Change, id: string): boolean {
  const run = findRun(after, id);
  const earlier = findRun(before, id);
  if (!run || !earlier) return run !== undefined;
  const isRestated =
    event.type === "interrupt.opened" || run.goal.text !== earlier.goal.text || run.agent !== earlier.agent;
  return statusOf(before, earlier) !== statusOf(after, run) || isRestated;
}

/** The row of the top-level run `id`, as it stands after this change. */
export function runRowAfter({ session, event, after }: Change, id: string): RunRow {
  const run: ReceiptRun = runOf(after, id);
  const status = statusOf(after, run);
  const wakesAt = status === "paused" ? earliest(wakeUps([run, ...descendantsOf(after, run)])) : undefined;
  const info = {
    runId: run.id,
    session,
    ...(run.ending?.status === status ? run.ending : { status }),
    ...(wakesAt !== undefined && { wakesAt: iso(wakesAt) }),
    usage: run.usage,
    interrupts: interruptsOf(after)
      .map(({ interrupt }) => interrupt)
      .filter(({ rootRunId }) => rootRunId === run.id),
    actions: actionsForRow(run.receipt),
    agent: run.agent,
    scope: after.scope,
    traceId: run.traceId,
    title: isConsolidation(run) ? "(consolidation)" : [...run.goal.text.slice(0, 160)].slice(0, 80).join(""),
    createdAt: iso(run.queued.at),
    updatedAt: iso(event.at),
  } as RunInfo;
  const record: RunRecord = {
    info,
    inputHash: run.queued.inputHash,
    firstSeq: run.queued.seq,
    seq: after.seq,
    consolidates: isConsolidation(run) || undefined,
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

/** Whether a run of this status has ended or paused. */
export function isAtRest(status: RunStatus): boolean {
  return status !== "queued" && status !== "running";
}

function statusOf(state: SessionState, { id, phase }: Run): RunStatus {
  if (phase === "done" || phase === "failed" || phase === "cancelled") return phase;
  if (phase === "awaiting_answer") return "paused";
  return state.active === id ? "running" : "queued";
}

/** The run's row. Throws `unknown_run` if there is none. */
export async function runRow(store: Store, id: string): Promise<RunRow> {
  const row = await store.run(id);
  if (!row) throw unknownRun(id);
  return row;
}

export function interruptRecordOf(row: { json: string }): InterruptRecord {
  return JSON.parse(row.json) as InterruptRecord;
}

export async function interruptRecord(store: Store, id: string): Promise<InterruptRecord> {
  const row = await store.interrupt(id);
  if (row) return interruptRecordOf(row);
  throw new BelayError("unknown_interrupt", `This store has no interrupt "${id}". belay pending lists the open ones.`);
}

/** All the rows that match, newest first, a page at a time. The next page is read only when it is asked for. */
export async function* runPages(
  store: Store,
  query: Omit<RowQuery, "limit"> & { status?: string },
): AsyncGenerator<RunRow[]> {
  for (let after: string | undefined; ; ) {
    const rows = await store.runs({ ...query, after, limit: rowsPerPage });
    yield rows;
    if (rows.length < rowsPerPage) return;
    after = rows.at(-1)?.id;
  }
}
