import { type ContentPart, estimateMessages, estimateText, type Message, textOf } from "@agent/contracts";
import type { NewEvent } from "../../core/events.ts";
import type { Run, SessionState } from "../../core/state.ts";
import { preview } from "../artifacts/artifacts.ts";
import { promptTokensOf } from "../budget/request-size.ts";
import { carriedOf } from "./carried.ts";
import { type CompactionEvents, type Cut, compactedHistory, compactedIn } from "./compaction.ts";
import { isWorthTrimming } from "./cut.ts";
import { layoutOf } from "./layout.ts";
import { clipTokens, fitLines, linesOf } from "./transcript.ts";

export type CompactedEvent = NewEvent<Pick<CompactionEvents, "context.compacted">>;

/** `text` is what a model wrote. */
export type Summary = { method: "rules" | "none" } | { method: "model"; text: string };

/** A model that says less than this has not summarised, and rules add to it. */
const shortestSummary = 20;

/** The event that makes this cut. `artifact` stores a text and gives its id. */
export function compact(
  state: SessionState,
  run: Run,
  cut: Cut,
  by: Summary,
  artifact: (text: string) => string,
): CompactedEvent {
  const { reason, from, pinned, tokensBefore, trimTo } = cut;
  const { messages, scale, pinned: whole } = layoutOf(state, run, tokensBefore);
  const kept = messages.slice(from);
  const parts = {
    from,
    pinned,
    summary: summaryOf(state, droppedBy(cut, state, messages), cut.summaryTokens, by),
    trimmed: kept.flatMap((message, at) =>
      trimTo === undefined || whole.includes(from + at) ? [] : trim(message, from + at, trimTo, artifact),
    ),
    ...carriedOf(state, run, { kept, tokens: cut.writesTokens }, artifact),
  };
  const estimate = promptTokensOf(run) + estimateMessages(compactedHistory(messages, parts));
  const sizes = { tokensBefore, tokensAfter: Math.round(estimate * scale) };
  return { type: "context.compacted", run: run.id, reason, method: by.method, ...parts, ...sizes };
}

/** The messages that leave the model's view, except the previous compaction's note, whose summary is in the state. */
export function droppedBy(
  { from, pinned }: Cut,
  { conversation }: SessionState,
  messages: readonly Message[],
): Message[] {
  return messages.slice(0, from).filter((_, at) => at !== compactedIn(conversation).head - 1 && !pinned.includes(at));
}

function summaryOf({ conversation }: SessionState, dropped: readonly Message[], tokens: number, by: Summary): string {
  if (by.method === "none") return "";
  const written = by.method === "model" ? by.text.trim() : "";
  if (estimateText(written) >= Math.min(shortestSummary, tokens)) return clipTokens(written, tokens);
  return fitLines([written, ...compactedIn(conversation).summary.split("\n"), ...linesOf(dropped, 120)], tokens);
}

function trim(
  message: Message,
  at: number,
  length: number,
  artifact: (text: string) => string,
): CompactedEvent["trimmed"] {
  const shorter = (content: ContentPart[]): ContentPart[] => {
    const text = textOf(content);
    return isWorthTrimming(text.length, length) ? preview(content, artifact(text), length) : content;
  };
  if (message.role === "user") return [{ at, message: { role: "user", content: shorter(message.content) } }];
  if (message.role !== "tool") return [];
  const content = message.content.map((result) => ({ ...result, content: shorter(result.content) }));
  return [{ at, message: { role: "tool", content } }];
}
