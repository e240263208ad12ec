import { isYieldDue, type RunRow, type RunStatus, type Store, type Usage, yieldIfDue } from "@agent/contracts";
import { damagedRow, type OnDamage, unlessDamaged } from "../../journal/damage.ts";
import { type RunRecord, recordOf } from "../../journal/index-rows.ts";
import { runRows } from "../../journal/pages.ts";
import { hadAgent } from "../../journal/row-agents.ts";

/**
 * Which runs to count. `since` is in Unix milliseconds, and is compared with when a run was queued. `limit` is the most
 * runs to count, and `sample` the most of those whose journals are read.
 */
export type RunChoice = {
  agent?: string;
  scope?: string;
  user?: string;
  session?: string;
  since?: number;
  limit?: number;
  sample?: number;
};

/** What a run's index row says. `at` is when it was queued, and a sample takes the runs of the lowest `rank`. */
export type ChosenRun = Pick<RunRecord, "firstSeq" | "seq"> & {
  id: string;
  session: string;
  status: RunStatus;
  usage: Usage;
  at: number;
  rank: string;
};

/** Events of one session that hold whole runs, from the one numbered `from` up to and including `until`. */
export type Span = { session: string; from: number; until: number; runs: ChosenRun[] };

/** Rows are in the order stored, which is only roughly that of their times. This many old ones in a row end a search. */
const mostOldRows = 100;

/** With a sample, most of the time goes on reading rows, which is much quicker in large pages. */
const largePage = 500;

/**
 * Finds the runs to count. It returns those whose journals are to be read, and gives each of the others to `onUnread`,
 * so that memory grows only with the sample. `isPartial` means that the limit left some runs out.
 */
export async function chooseRuns(
  store: Store,
  { agent, since = 0, limit = Infinity, sample = Infinity, ...place }: RunChoice,
  onDamage: OnDamage,
  onUnread: (run: ChosenRun) => void,
): Promise<{ toRead: ChosenRun[]; isPartial: boolean }> {
  const toRead: ChosenRun[] = [];
  let [count, oldRows] = [0, 0];
  /** Once the sample has been full, no run above this rank can enter it. */
  let highestRank: string | undefined;
  const cutToSample = (): void => {
    if (toRead.length <= sample) return;
    toRead.sort((a, b) => Number(a.rank > b.rank) - Number(a.rank < b.rank));
    for (const run of toRead.splice(sample)) onUnread(run);
    highestRank = toRead.at(-1)?.rank;
  };
  const match = async (row: RunRow): Promise<ChosenRun | undefined> => {
    const record = recordOf(row);
    if (record.info.imported) return undefined;
    const run = chosen(record);
    oldRows = run.at < since ? oldRows + 1 : 0;
    if (oldRows > 0 || record.consolidates) return undefined;
    return agent === undefined || (await hadAgent(store, record, agent)) ? run : undefined;
  };

  const pageSize = sample === Infinity ? undefined : largePage;
  for await (const row of runRows(store, { ...place, pageSize })) {
    const run = await unlessDamaged(row.session, onDamage, () => match(row));
    if (oldRows === mostOldRows || (run && ++count > limit)) break;
    if (!run) continue;
    if (highestRank !== undefined && run.rank >= highestRank) onUnread(run);
    else if (toRead.push(run) > 2 * sample) cutToSample();
  }
  cutToSample();
  return { toRead, isPartial: count > limit };
}

/** Throws `row_damaged` if the row's amounts would spoil the totals of other runs. */
function chosen({ info, firstSeq, seq }: RunRecord): ChosenRun {
  const { runId: id, session, status, usage, createdAt, traceId } = info;
  const amounts = [usage.modelCalls, usage.inputTokens, usage.outputTokens, usage.costUsd ?? 0];
  if (!amounts.every(Number.isFinite)) throw damagedRow("run", id);
  // A trace's id is random and never changes, so the sample is fair and stays the same from one request to the next.
  // Running runs come first, because their rows lack what they have spent so far.
  const rank = status === "running" ? "" : traceId;
  return { id, session, status, usage, firstSeq, seq, at: Date.parse(createdAt), rank };
}

/**
 * The parts of journals to read for these runs. Normally a session is read to its end, since a write's result can come
 * after its run has ended. For a sample, that could mean reading everything, so an ended run is read only to its end.
 */
export async function spansOf(runs: readonly ChosenRun[], { isSample }: { isSample: boolean }): Promise<Span[]> {
  const spans: Span[] = [];
  const latest = new Map<string, Span>();
  for (const run of runs.toSorted((a, b) => a.firstSeq - b.firstSeq)) {
    if (isYieldDue()) await yieldIfDue();
    const { session, firstSeq: from, status } = run;
    const until = isSample && /^(done|failed|cancelled)$/.test(status) ? run.seq : Infinity;
    let span = latest.get(session);
    if (!span || span.until < from - 1) {
      span = { session, from, until, runs: [] };
      spans.push(span);
      latest.set(session, span);
    }
    span.until = Math.max(span.until, until);
    span.runs.push(run);
  }
  return spans;
}
