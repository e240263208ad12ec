import type { RunError } from "@agent/contracts";
import { failing } from "../../core/command.ts";
import { findRun } from "../../core/lookups.ts";
import { isGoingOn } from "../../core/phases.ts";
import type { Run } from "../../core/state.ts";
import { iso } from "../../core/time.ts";
import { type RunRecord, recordOf } from "../../journal/index-rows.ts";
import type { Journal } from "../../journal/journal.ts";
import { takeover } from "../../machine/consequences.ts";
import type { EngineContext } from "../context.ts";

// A run that is set aside fails with `crash_loop`, so it is listed, counted, resumed and deleted like any failed run.

const code = "crash_loop";

/** Stops the run. The driver then ends it, and asks about any write that was cut off. */
export async function setAside(
  { report }: EngineContext,
  journal: Journal,
  epoch: number,
  { id: runId, traceId }: Run,
  deaths: number,
): Promise<void> {
  const message = `The run's process stopped ${deaths} times in a row with no progress, so the run was set aside. See whether the code after its last finished step runs out of memory, exits or throws outside a promise, then resume.`;
  // The log comes first, since even this commit can end a process that is short of memory.
  report("a run was set aside", { traceId, session: journal.session, runId, code, error: message });
  await journal.commit((draft) => {
    draft.addAll(takeover(draft.state));
    const run = findRun(draft.state, runId);
    if (run && isGoingOn(run)) draft.addAll(failing(run, { code, message }));
  }, epoch);
}

/**
 * For a session that cannot be loaded, and so cannot be given events. It is marked as not due, and only the index row
 * of its current run says that the run has failed. The next append to the session undoes this.
 */
export async function setAsideUnread(
  { store, clock, report }: EngineContext,
  session: string,
  { seq, epoch }: { seq: number; epoch: number },
  deaths: number,
): Promise<void> {
  const message = `The process stopped ${deaths} times in a row while it loaded session "${session}", so the run was set aside. Give the process more memory and resume, or delete the session.`;
  const error: RunError = { code, message };
  const [running] = await store.runs({ session, status: "running", limit: 1 });
  const [row] = running ? [running] : await store.runs({ session, status: "queued", limit: 1 });
  const failed = (record: RunRecord): string =>
    JSON.stringify({ ...record, info: { ...record.info, status: "failed", error, updatedAt: iso(clock.now()) } });
  const runs = row ? [{ ...row, status: "failed", json: failed(recordOf(row)) }] : [];
  if ((await store.append(session, { expectedSeq: seq, epoch, events: [], dueAt: null, runs })) === "stored")
    report("a run was set aside", { session, runId: row?.id, code, error: message });
}
