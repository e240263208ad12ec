import { clip, type Json, outputText } from "@agent/contracts";
import { finishing } from "../../core/command.ts";
import type { CoreEvents, NewEvent } from "../../core/events.ts";
import type { Feature } from "../../core/feature.ts";
import { isFlow, preparedOf, runOf } from "../../core/lookups.ts";
import { type Call, type Run, type SessionState, withRun } from "../../core/state.ts";
import { failure, resultFor } from "../../core/wording.ts";
import { hasUntrusted } from "../untrusted/untrusted.ts";

// A top-level run and its descendants share one board of versioned values. Only the machine reads and writes it, so
// checking a version and writing are one step.

export type BoardEvents = { "board.written": { key: string; value: Json } };

type BoardEvent = NewEvent<CoreEvents & BoardEvents>;

type BoardEntry = Readonly<{ key: string; version: number; by: string; value: Json }>;

/** Only a top-level run has a `board`. */
export type BoardRun = Run & { board?: readonly BoardEntry[] };

const mostEntries = 1_000;
const longestValue = 5_000_000;

export const boards: Feature<BoardEvents> = {
  events: {
    "board.written": {
      required: ["key", "value"],
      apply(state, run, { key, value }) {
        const root = boardHolder(state, run);
        const { board = [] } = root;
        const entry = { key, value, by: run.agent, version: (board.find((one) => one.key === key)?.version ?? 0) + 1 };
        return withRun(state, root, { board: [...board.filter((one) => one.key !== key), entry] });
      },
    },
  },
};

export function boardHolder(state: SessionState, run: Run): BoardRun {
  return runOf(state, run.parent?.root ?? run.id);
}

/** What a call to the board leads to. A model is told in words, and a flow in JSON. */
export function boardEvents(state: SessionState, run: Run, call: Call, verb: "read" | "write" | "list"): BoardEvent[] {
  const { board = [] } = boardHolder(state, run);
  const { key = "", value = null, version = 0 } = preparedOf(call).input as Partial<BoardEntry>;
  const entry = board.find((one) => one.key === key);
  const answer = (words: string, json: Json): NewEvent => {
    const result = resultFor(run, json, words);
    // Any run of the tree may have put a stranger's text on the board.
    const isMarked = verb !== "write" && hasUntrusted(state);
    return finishing(run, call, isMarked ? { ...result, untrusted: true } : result);
  };
  const refuse = (code: string, message: string): NewEvent[] => [finishing(run, call, failure(message, code))];

  if (verb === "list") return [answer(board.map(lineOf).join("\n") || "The board is empty.", null)];
  if (verb === "read") {
    if (entry) return [answer(`Version ${entry.version}, by ${entry.by}:\n${outputText(entry.value)}`, entry)];
    const keys =
      board.length === 0 ? "It is empty." : `Its keys are: ${clip(board.map((one) => one.key).join(", "), 1_000)}.`;
    return isFlow(run) ? [answer("", null)] : refuse("not_found", `The board has no entry "${key}". ${keys}`);
  }
  if (version !== (entry?.version ?? 0)) {
    const now = entry
      ? `is at version ${entry.version}, written by ${entry.by}`
      : "does not exist, so its version is 0";
    return refuse(
      "conflict",
      `Conflict: "${key}" ${now}. Nothing was written. Read it, merge your change, and write with that version.`,
    );
  }
  if (!entry && board.length >= mostEntries)
    return refuse("board_full", `The board has ${mostEntries} entries, which is its limit. Reuse a key.`);
  if (outputText(value).length > longestValue)
    return refuse("board_full", "A value may have 5 million characters. Split it over several keys.");
  return [
    { type: "board.written", run: run.id, key, value },
    answer(`Stored "${key}" as version ${version + 1}.`, version + 1),
  ];
}

function lineOf({ key, version, by, value }: BoardEntry): string {
  return `${key} (version ${version}, by ${by}, ${outputText(value).length} characters)`;
}
