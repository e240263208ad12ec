import type { Answer, Interrupt, InterruptRow, RunInfo, RunRow, RunStatus } from "@agent/contracts";
import { findRun, type Run, type SessionState } from "../machine/state.ts";
import type { JournalEvent } from "./events.ts";

/** A run row's JSON. `firstSeq` is the run's first event, and `seq` the one that gave it this status. */
export type RunRecord = { info: RunInfo; inputHash: string; firstSeq: number; seq: number };

/** An interrupt row's JSON. One that is closed with no answer was settled by a late result. */
export type InterruptRecord = { interrupt: Interrupt; answer?: Answer };

export type Change = { session: string; before: SessionState; event: JournalEvent; after: SessionState };

/** The row to store if the event changed its run's status. */
export function changedRunRow({ session, before, event, after }: Change): RunRow | undefined {
  const run = findRun(after, event.run);
  const earlier = findRun(before, event.run);
  if (!run) return undefined;
  const status = statusOf(after, run);
  if (earlier && statusOf(before, earlier) === status) return undefined;

  const info = {
    runId: run.id,
    session,
    ...(run.ending?.status === status ? run.ending : { status }),
    usage: run.usage,
    interrupts: after.doubts.flatMap((doubt) => (doubt.run === run.id && doubt.interrupt ? [doubt.interrupt] : [])),
    agent: run.agent,
    scope: after.scope,
    traceId: run.traceId,
    title: run.title,
    createdAt: new Date(run.queued.at).toISOString(),
    updatedAt: new Date(event.at).toISOString(),
  } as RunInfo;
  const record: RunRecord = { info, inputHash: run.inputHash, firstSeq: run.queued.seq, seq: after.seq };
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
  if (event.type !== "interrupt.answered" && event.type !== "tool.late") return undefined;
  const interrupt = before.doubts.find((doubt) => !after.doubts.includes(doubt))?.interrupt;
  return interrupt && row(false, { interrupt, answer: event.type === "tool.late" ? undefined : event.answer });
}

export function isAtRest(status: RunStatus): boolean {
  return status !== "queued" && status !== "running";
}

function statusOf(state: SessionState, { id, phase }: Run): RunStatus {
  if (phase === "done" || phase === "failed" || phase === "cancelled") return phase;
  if (phase === "awaiting_answer") return "paused";
  return state.active === id ? "running" : "queued";
}
