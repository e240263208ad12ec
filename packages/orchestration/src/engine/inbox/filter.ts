import {
  type AnswerFilter,
  type InterruptRow,
  type RowQuery,
  type Store,
  searchable,
  searchTerms,
} from "@agent/contracts";
import { type OnDamage, unlessDamaged } from "../../journal/damage.ts";
import { type InterruptRecord, interruptRecordOf, recordOf } from "../../journal/index-rows.ts";
import { hadAgent } from "../../journal/row-agents.ts";
import type { RunSearch } from "../search/run-search.ts";

/** With `sparesRuns`, the text is not looked for in runs. That is for a caller who may not read them. */
export type InboxQuery = RowQuery & AnswerFilter & { sparesRuns?: boolean };

type Runs = { search: RunSearch; onDamage: OnDamage };

/** How many of the newest runs that hold a text count as its matches. */
const mostRuns = 1_000;

/** The test of whether an interrupt fits a query's filter. No store has an index for that, so each row is tested. */
export async function matcherOf(
  store: Store,
  runs: Runs,
  query: InboxQuery,
): Promise<(row: InterruptRow) => Promise<boolean>> {
  const { kind, tool, agent, text = "", answer, by, sparesRuns } = query;
  const terms = searchTerms(text);
  const foundRuns = terms.length === 0 || sparesRuns ? undefined : await runsWithText(runs, query);
  const holdsText = (record: InterruptRecord): boolean => {
    if (terms.length === 0) return text.trim() === "";
    const searched = searchable(searchedText(record));
    return terms.every((term) => searched.includes(term));
  };
  const fits = (wanted: string | undefined, found: string | undefined): boolean =>
    wanted === undefined || wanted === found;
  return async (row) => {
    const record = interruptRecordOf(row);
    const { interrupt } = record;
    if (!fits(kind, interrupt.kind) || !fits(tool, interrupt.tool)) return false;
    if (!fits(answer, record.answer?.type) || !fits(by, record.answer?.by)) return false;
    if (!foundRuns?.has(interrupt.rootRunId) && !holdsText(record)) return false;
    if (agent === undefined) return true;
    const run = await store.run(interrupt.rootRunId);
    return run !== undefined && hadAgent(store, recordOf(run), agent);
  };
}

/** The ids of the runs whose input or answer holds the text. A reviewer often remembers the request, and not the call. */
async function runsWithText({ search, onDamage }: Runs, { text, session, scope }: InboxQuery): Promise<Set<string>> {
  const { rows, matches = async () => true } = await search.list({ text, session, scope });
  const ids = new Set<string>();
  let read = 0;
  for await (const row of rows) {
    if (await unlessDamaged(row.session, onDamage, () => matches(row))) ids.add(row.id);
    if (++read === mostRuns) break;
  }
  return ids;
}

const answerWords = {
  approve: "approve approved",
  deny: "deny denied",
  happened: "happened",
  "not-happened": "not happened",
  reply: "reply answered",
};

/** Stored ids of runs and sessions are left out: they can have a suffix that a caller must not learn of. */
function searchedText({ interrupt: { id, tool, message, input }, answer, reason }: InterruptRecord): string {
  const { type, ...details } = answer ?? { type: undefined };
  const values = [id, tool, message, input, reason, type && answerWords[type], Object.values(details)];
  return values.flatMap(textsIn).join("\n");
}

/** The names and values in some JSON, without its punctuation and escapes. */
function textsIn(value: unknown): string[] {
  if (value === undefined || value === null) return [];
  if (typeof value !== "object") return [String(value)];
  if (Array.isArray(value)) return value.flatMap(textsIn);
  return Object.entries(value).flatMap(([name, inner]) => [name, ...textsIn(inner)]);
}
