import { isBelayError, type RunRow } from "@agent/contracts";
import { allRuns, callsOf } from "../../core/lookups.ts";
import type { SessionState } from "../../core/state.ts";
import { runsUntil, shortestHeartbeatMs } from "../../features/unknown-outcomes/heartbeats.ts";
import { isStillRunning, type UnknownOutcome, unknownOutcomesIn } from "../../features/unknown-outcomes/state.ts";
import { isDamage } from "../../journal/damage.ts";
import { isWholeRun, recordOf } from "../../journal/index-rows.ts";
import type { Journal } from "../../journal/journal.ts";
import { followEveryMs } from "../advance.ts";
import type { EngineContext } from "../context.ts";
import type { Sessions } from "../sessions.ts";

// Whether any process is making a write for a session. Its end could not be recorded once the session is gone.

/** Whether the row's run may have a write running, so that its journal must be looked at. */
export function mayBeWriting(row: RunRow): boolean {
  if (!isWholeRun(row)) return row.status === "running";
  const { info } = recordOf(row);
  // A row lists no actions while one has an unknown outcome.
  return !info.imported && !isSetAside(row) && (info.status === "running" || info.actions === undefined);
}

/** Loading the journal of a run that has been set aside may bring down the process. */
export function isSetAside(row: RunRow): boolean {
  const info = row.status === "failed" && isWholeRun(row) ? recordOf(row).info : undefined;
  return info?.status === "failed" && info.error.code === "crash_loop";
}

/** The tool of a call that is running for the session and is not a read, if there is one. */
export function runningWrite(context: EngineContext, sessions: Sessions, session: string): Promise<string | undefined> {
  return unlessUnreadable(sessions, session, async (journal) => {
    const tool = startedWrite(journal.state);
    // With no lease, the call was cut off by a crash.
    if (tool !== undefined && (await context.store.head(session))?.leased) return tool;
    return (await overdueWrite(context, journal))?.tool;
  });
}

/** Calls `work` with the session's journal. One that cannot be read has no driver, and gives undefined. */
export async function unlessUnreadable<T>(
  sessions: Sessions,
  session: string,
  work: (journal: Journal) => Promise<T>,
): Promise<T | undefined> {
  try {
    return await sessions.use(session, work);
  } catch (error) {
    if (isDamage(error) || (isBelayError(error) && /^(newer_format|unknown_session)$/.test(error.code)))
      return undefined;
    throw error;
  }
}

function startedWrite(state: SessionState): string | undefined {
  return allRuns(state)
    .flatMap((run) => callsOf(run))
    .find(({ status, prepared }) => status === "running" && prepared?.effect !== "read")?.tool;
}

/**
 * A write that has outlived its timeout, and is still running. Its process may have died since it last said so, so it
 * is asked for a heartbeat, and is given time to send one.
 */
async function overdueWrite(
  { clock, overdueWrites }: EngineContext,
  journal: Journal,
): Promise<UnknownOutcome | undefined> {
  const running = (state: SessionState): UnknownOutcome[] =>
    state.origin === "imported" ? [] : unknownOutcomesIn(state).filter((one) => isStillRunning(one, clock.now()));
  const own = unknownOutcomesIn(journal.state).find(({ idempotencyKey }) => overdueWrites.has(idempotencyKey));
  if (own) return own;

  await journal.commit((draft) => {
    for (const one of running(draft.state).filter(({ heartbeats }) => heartbeats !== "requested"))
      draft.add(runsUntil(one, draft.now + shortestHeartbeatMs, "requested"));
  });
  for (let waitedMs = 0; ; waitedMs += followEveryMs) {
    const [asked] = running(journal.state);
    const answered = running(journal.state).find(({ heartbeats }) => heartbeats !== "requested");
    if (!asked || answered || waitedMs > shortestHeartbeatMs) return answered ?? asked;
    await new Promise<void>((resolve) => clock.after(followEveryMs, resolve));
    await journal.refresh();
  }
}
