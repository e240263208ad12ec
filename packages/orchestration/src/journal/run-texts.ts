import { type Json, type RunText, type Store, searchable, yieldIfDue } from "@agent/contracts";
import { runOf } from "../core/lookups.ts";
import { inputOf, queuedInput, replacedInput, type SearchedInput } from "../features/search/searched-input.ts";
import { isConsolidation } from "../kinds/consolidation/consolidation.ts";
import type { Change, RunRecord } from "./index-rows.ts";
import { readKnownEvents } from "./pages.ts";

// The text that a run is found by: its input and its answer. A consolidation has none, since its answer is memories,
// which can be forgotten while the run stays.

/** Folding a longer text would hold up its run, so that is left until it is searched, or to the sweep. */
const longestAtOnce = 32_000;

/** The text to store with the row of the top-level run `id` after this change. Undefined if it is too long for now. */
export function runTextAfter({ after }: Change, id: string): RunText | undefined {
  const run = runOf(after, id);
  const output = run.phase === "done" && run.ending?.status === "done" ? run.ending.output : undefined;
  const whole = isConsolidation(run) ? "" : joined(inputOf(run).text, output);
  return whole.length > longestAtOnce ? undefined : { id, createdAt: run.queued.at, text: searchable(whole) };
}

/** The same text for a row that is stored, whose input is read from the journal. Throws if that is damaged. */
export async function readRunText(store: Store, record: RunRecord): Promise<string> {
  const { info, consolidates } = record;
  if (consolidates) return "";
  return searchableInSlices(joined(await readInput(store, record), info.status === "done" ? info.output : undefined));
}

function joined(input: string, output: Json | undefined): string {
  if (output === undefined) return input;
  return `${input} ${typeof output === "string" ? output : withoutEscapes(JSON.stringify(output))}`;
}

/** JSON with its strings as a person reads them, so that a quote or a backslash in one can be searched for. */
function withoutEscapes(json: string): string {
  return json.replace(/\\(["\\nrt])/g, (_, escaped: string) => (/[nrt]/.test(escaped) ? " " : escaped));
}

/** Reads the events from the run's first until its input has entered the conversation, which is mostly the next one. */
async function readInput(store: Store, { info: { runId, session, title }, firstSeq, seq }: RunRecord): Promise<string> {
  let input: SearchedInput = { text: title };
  let isSettled = false;
  for (let after = firstSeq - 1, count = 2; after < seq && !isSettled; after += count, count *= 4) {
    await readKnownEvents(store, session, { after, until: Math.min(after + count, seq) }, (event) => {
      if (event.run !== runId || isSettled) return;
      if (event.type === "run.queued") [input, isSettled] = [queuedInput(event), event.fork?.goal !== undefined];
      else if (event.type === "run.started") isSettled = !event.terms.checksInput;
      else if (event.type === "input.checked")
        [input, isSettled] = [event.input ? replacedInput(input, event.input) : input, true];
    });
  }
  return input.text;
}

/** A slice ends before a character that never combines with the one before it, so the slices fold as the whole would. */
async function searchableInSlices(text: string): Promise<string> {
  const boundary = /[\0-~\u3000-\u3002\u4e00-\u9fff\uac00-\ud7a3]/g;
  let folded = "";
  for (let start = 0; start < text.length; ) {
    boundary.lastIndex = start + longestAtOnce;
    const end = boundary.exec(text)?.index ?? text.length;
    folded += searchable(text.slice(start, end));
    start = end;
    await yieldIfDue();
  }
  return folded;
}
