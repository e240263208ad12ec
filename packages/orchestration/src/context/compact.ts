import { type ContentPart, estimateMessages, estimateText, type Message, textOf } from "@agent/contracts";
import { preview } from "../journal/artifacts.ts";
import type { Cut, NewEvent } from "../journal/events.ts";
import { compactedHistory } from "../machine/apply-context.ts";
import type { Run, SessionState } from "../machine/state.ts";
import { carriedOf } from "./carried.ts";
import { isWorthTrimming } from "./cut.ts";
import { layoutOf } from "./layout.ts";
import { clipTokens, fitLines, linesOf } from "./transcript.ts";

export type Compacted = Extract<NewEvent, { type: "context.compacted" }>;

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
): Compacted {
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
  const estimate = (run.terms?.promptTokens ?? 0) + estimateMessages(compactedHistory(messages, parts));
  const sizes = { tokensBefore, tokensAfter: Math.round(estimate * scale) };
  return { type: "context.compacted", run: run.id, reason, method: by.method, ...parts, ...sizes };
}

/** The messages that leave the model's view, but for the last note: the state has its summary. */
export function droppedBy({ from, pinned }: Cut, { compacted }: SessionState, messages: readonly Message[]): Message[] {
  return messages.slice(0, from).filter((_, at) => at !== compacted.head - 1 && !pinned.includes(at));
}

function summaryOf({ compacted }: SessionState, dropped: readonly Message[], tokens: number, by: Summary): string {
  if (by.method === "none") return "";
  const written = by.method === "model" ? by.text.trim() : "";
  if (estimateText(written) >= Math.min(shortestSummary, tokens)) return clipTokens(written, tokens);
  return fitLines([written, ...compacted.summary.split("\n"), ...linesOf(dropped, 120)], tokens);
}

function trim(message: Message, at: number, length: number, artifact: (text: string) => string): Compacted["trimmed"] {
  const shorter = (content: ContentPart[]): ContentPart[] => {
    const text = textOf(content);
    return isWorthTrimming(text.length, length) ? preview(content, artifact(text), length) : content;
  };
  if (message.role === "user") return [{ at, message: { role: "user", content: shorter(message.content) } }];
  if (message.role !== "tool") return [];
  const content = message.content.map((result) => ({ ...result, content: shorter(result.content) }));
  return [{ at, message: { role: "tool", content } }];
}
