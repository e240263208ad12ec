import {
  type Answer,
  BelayError,
  type CloseReason,
  type Interrupt,
  type InterruptRow,
  isRecord,
  parseJson,
  type RunInfo,
  type RunRow,
  type RunStatus,
  type Store,
} from "@agent/contracts";
import { unknownRun } from "../core/errors.ts";
import { descendantsOf, findInterrupt, findRun, runOf } from "../core/lookups.ts";
import { grouped } from "../core/paged.ts";
import type { OpenInterrupt, Run, SessionState } from "../core/state.ts";
import { iso } from "../core/time.ts";
import { agentsOf } from "../features/handoffs/handoffs.ts";
import type { ReceiptRun } from "../features/receipt/receipt.ts";
import { wakeUps } from "../features/timers/sleeps.ts";
import { isConsolidation } from "../kinds/consolidation/consolidation.ts";
import { earliest } from "../machine/decide.ts";
import type { JournalEvent } from "../machine/features.ts";
import { damagedRow } from "./damage.ts";
import { actionsForRow } from "./stored-receipt.ts";

// Index rows are written with the events, so that lists and outcomes can be read without folding a journal.

/**
 * A run row's JSON. `firstSeq` is the run's first event, and `seq` the one that gave it this status.
 * `info.actions` may be missing or out of date: read it with `actionsOf`.
 */
export type RunRecord = {
  info: RunInfo;
  inputHash: string;
  firstSeq: number;
  seq: number;
  consolidates?: true;
  /** Every agent that has had the run. Earlier releases did not store this, so ask `hadAgent`. */
  agents?: string[];
  /** The id of the session's owner. */
  owner?: string;
  /** The run's open interrupts are too many for its row, so `info` lists none. */
  hasManyInterrupts?: true;
};

/** A row is written again at each answer, so a long list in it would make answering all of them quadratic. */
const mostInterruptsInRow = 64;
const interruptsByRoot = grouped<OpenInterrupt>(({ interrupt }) => interrupt.rootRunId);

/** An interrupt row's JSON. One that is closed has an answer or a reason. */
export type InterruptRecord = { interrupt: Interrupt; answer?: Answer; reason?: CloseReason };

/** What a run's row holds. Throws `row_damaged` if that is not this run's record. */
export function recordOf(row: RunRow): RunRecord {
  const record = parseJson(row.json);
  if (isRunRecord(record, row)) return record as RunRecord;
  throw damagedRow("run", row.id);
}

export function isWholeRun(row: RunRow): boolean {
  return isRunRecord(parseJson(row.json), row);
}

function isRunRecord(record: unknown, row: RunRow): boolean {
  if (!isRecord(record) || !isRecord(record.info)) return false;
  const { info, firstSeq, seq, agents = [] } = record;
  const { interrupts, actions = [] } = info;
  return (
    info.runId === row.id &&
    info.session === row.session &&
    info.status === row.status &&
    info.scope === (row.scope ?? undefined) &&
    [firstSeq, seq].every((place) => Number.isSafeInteger(place) && Number(place) > 0) &&
    areTexts(record.inputHash, info.agent, info.title, info.createdAt, info.updatedAt) &&
    isRecord(info.usage) &&
    (info.status !== "failed" || isRecord(info.error)) &&
    Array.isArray(agents) &&
    Array.isArray(interrupts) &&
    interrupts.every(isInterrupt) &&
    Array.isArray(actions) &&
    actions.every(isRecord)
  );
}

function isInterrupt(value: unknown): value is Interrupt {
  return isRecord(value) && areTexts(value.id, value.kind, value.session, value.runId, value.rootRunId);
}

function areTexts(...values: unknown[]): boolean {
  return values.every((value) => typeof value === "string");
}

/** One event, with the state before and after it. */
export type Change = { session: string; before: SessionState; event: JournalEvent; after: SessionState };

/**
 * Whether the event changed the status, title or agent of the top-level run `id`, resumed it or gave it an
 * interrupt. Children have no rows.
 */
export function changesRunRow({ before, event, after }: Change, id: string): boolean {
  const run = findRun(after, id);
  const earlier = findRun(before, id);
  if (!run || !earlier) return run !== undefined;
  const isRestated =
    event.type === "interrupt.opened" ||
    event.type === "run.resumed" ||
    run.goal.text !== earlier.goal.text ||
    run.agent !== earlier.agent;
  return statusOf(before, earlier) !== statusOf(after, run) || isRestated;
}

/** The row of the top-level run `id`, as it stands after this change. */
export function runRowAfter({ session, event, after }: Change, id: string): RunRow {
  const run: ReceiptRun = runOf(after, id);
  const status = statusOf(after, run);
  const open = interruptsByRoot(after.interrupts, id, mostInterruptsInRow + 1);
  const hasManyInterrupts = open.length > mostInterruptsInRow || undefined;
  const wakesAt = status === "paused" ? earliest(wakeUps([run, ...descendantsOf(after, run)])) : undefined;
  const info = {
    runId: run.id,
    session,
    ...(run.ending?.status === status ? run.ending : { status }),
    ...(wakesAt !== undefined && { wakesAt: iso(wakesAt) }),
    usage: run.usage,
    interrupts: hasManyInterrupts ? [] : open.map(({ interrupt }) => interrupt),
    actions: actionsForRow(run.receipt),
    agent: run.agent,
    scope: after.scope,
    user: run.user?.id,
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
    agents: agentsOf(run),
    owner: after.owner,
    hasManyInterrupts,
  };
  return { id: run.id, session, scope: after.scope, user: info.user, status, json: JSON.stringify(record) };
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

/** What an interrupt's row holds. Throws `row_damaged` if that is not this interrupt's record. */
export function interruptRecordOf({ id, json }: InterruptRow): InterruptRecord {
  const record = parseJson(json);
  if (isRecord(record) && isInterrupt(record.interrupt) && record.interrupt.id === id) return record as InterruptRecord;
  throw damagedRow("interrupt", id);
}

export async function interruptRecord(store: Store, id: string): Promise<InterruptRecord> {
  const row = await store.interrupt(id);
  if (row) return interruptRecordOf(row);
  throw new BelayError("unknown_interrupt", `This store has no interrupt "${id}". belay pending lists the open ones.`);
}

/** The row as it is stored for a run that has been imported. */
export function asImported(row: RunRow): RunRow {
  const record = recordOf(row);
  return { ...row, json: JSON.stringify({ ...record, info: { ...record.info, imported: true } }) };
}
