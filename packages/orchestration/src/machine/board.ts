import { clip, type Json, outputText, textPart } from "@agent/contracts";
import type { CallResult, EventOf, NewEvent } from "../journal/events.ts";
import { preparedOf } from "./apply-calls.ts";
import { finishing } from "./children.ts";
import { type BoardEntry, type Call, expected, findRun, type Run, type SessionState, withRun } from "./state.ts";
import { failure } from "./wording.ts";

// A run's tree shares one board. The driver alone reads and writes it, so checking a version and writing are one step.

const mostEntries = 1_000;
const longestValue = 5_000_000;

function rootOf(state: SessionState, run: Run): Run {
  return expected(findRun(state, run.parent?.root ?? run.id), "a run");
}

export function boardWritten(state: SessionState, run: Run, { key, value }: EventOf<"board.written">): SessionState {
  const root = rootOf(state, run);
  const { board = [] } = root;
  const entry = { key, value, by: run.agent, version: (board.find((one) => one.key === key)?.version ?? 0) + 1 };
  return withRun(state, root, { board: [...board.filter((one) => one.key !== key), entry] });
}

/** What a call to the board leads to. A model is told in words, and a flow in JSON. */
export function boardEvents(state: SessionState, run: Run, call: Call, verb: "read" | "write" | "list"): NewEvent[] {
  const { board = [] } = rootOf(state, run);
  const { key = "", value = null, version = 0 } = preparedOf(call).input as Partial<BoardEntry>;
  const entry = board.find((one) => one.key === key);
  const answer = (words: string, json: Json): NewEvent => {
    const result: CallResult = { content: [textPart(run.flow ? JSON.stringify(json) : words)], isError: false };
    // Any run of the tree may have put an outsider's text there.
    const isMarked = verb !== "write" && state.untrusted !== undefined;
    return finishing(run, call, isMarked ? { ...result, untrusted: true } : result);
  };
  const refuse = (code: string, message: string): NewEvent[] => [finishing(run, call, { ...failure(message), code })];

  if (verb === "list") return [answer(board.map(lineOf).join("\n") || "The board is empty.", null)];
  if (verb === "read") {
    if (entry) return [answer(`Version ${entry.version}, by ${entry.by}:\n${outputText(entry.value)}`, entry)];
    const keys =
      board.length === 0 ? "It is empty." : `Its keys are: ${clip(board.map((one) => one.key).join(", "), 1_000)}.`;
    return run.flow ? [answer("", null)] : refuse("not_found", `The board has no entry "${key}". ${keys}`);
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
