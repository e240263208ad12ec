import {
  clip,
  estimateText,
  type Message,
  type ModelRequest,
  type Part,
  sliceWhole,
  textOf,
  textPart,
} from "@agent/contracts";
import { isFromBelay } from "../../core/wording.ts";

// A conversation as lines of text, for a summary by rules and for a model that is to read it as a document.

const userLine = "- User: ";
const gap = "- (Some steps are left out.)";

/**
 * One line for each message or call. `length` is the most characters for a call's arguments or its result. `spoken` is
 * the most for the user's words, and half of that the most for the model's.
 */
export function linesOf(messages: readonly Message[], length: number, spoken = length * 4): string[] {
  const flat = (text: string, most: number): string => {
    const start = text.slice(0, most * 4);
    return clip(start.replace(/\s+/g, " ").trim(), most);
  };
  const said = (parts: readonly Part[], most: number): string =>
    [flat(textOf(parts), most), ...parts.flatMap((part) => ("mediaType" in part ? `[${part.mediaType}]` : []))]
      .join(" ")
      .trim();

  return messages.flatMap((message, at): string[] => {
    if (message.role === "tool") return [];
    if (message.role !== "assistant") {
      return [
        isFromBelay(message) || message.role === "system"
          ? `- Notice: ${said(message.content, length * 2)}`
          : userLine + said(message.content, spoken),
      ];
    }
    const next = messages[at + 1];
    const calls = message.content
      .filter((part) => part.type === "call")
      .map((call, index) => {
        const result = next?.role === "tool" ? next.content[index] : undefined;
        return `- Called ${flat(call.name, 128)} ${flat(call.arguments, length)} → ${result?.isError ? "error: " : ""}${said(result?.content ?? [], length)}${artifactIn(result?.content)}`;
      });
    const text = said(message.content, spoken / 2);
    return text === "" ? calls : [`- Assistant: ${text}`, ...calls];
  });
}

/** Names the artifact that a result refers to. The reference is at the result's end, so shortening would lose it. */
function artifactIn(content: readonly Part[] = []): string {
  const id = /with id "(a_\w+)" to read on or to search\.\]$/.exec(textOf(content).slice(-80))?.[1];
  return id === undefined ? "" : ` (artifact ${id})`;
}

/**
 * Keeps the lines that matter most within so many tokens, in their original order. A model's earlier summary is chosen
 * first, then what the user said, then the rest. The last two are chosen newest first.
 */
export function fitLines(given: readonly string[], tokens: number): string {
  const lines = given.filter((line) => line !== gap && line.trim() !== "");
  const rankOf = (line: string): number =>
    line.startsWith(userLine) ? 1 : /^- (Called |Assistant: |Notice: )/.test(line) ? 2 : 0;
  const entries = lines.map((line, at) => ({ line, at, rank: rankOf(line), size: estimateText(line) + 1 }));
  if (entries.reduce((sum, { size }) => sum + size, 0) <= tokens)
    return given.filter((line) => line.trim() !== "").join("\n");

  const kept: typeof entries = [];
  let used = estimateText(gap);
  // Each rank may fill the room only up to its share, so that some is left for the ranks after it.
  for (const [rank, share] of [0.6, 0.85, 1].entries()) {
    const ofRank = entries.filter((entry) => entry.rank === rank);
    for (const entry of rank === 0 ? ofRank : ofRank.reverse()) {
      const room = tokens * share - used;
      const line =
        entry.size <= room ? entry.line : room > 20 && rank < 2 ? clipTokens(entry.line, room - 2) : undefined;
      if (line === undefined) break;
      kept.push({ ...entry, line });
      used += estimateText(line) + 1;
    }
  }
  return [gap, ...kept.sort((a, b) => a.at - b.at).map(({ line }) => line)].join("\n");
}

/** The messages as a transcript, with each line shortened as little as will fit in so many tokens. */
export function transcriptOf(messages: readonly Message[], tokens: number): string {
  for (const length of [4_000, 1_000, 300]) {
    const text = linesOf(messages, length).join("\n");
    if (estimateText(text) <= tokens) return text;
  }
  return fitLines(linesOf(messages, 100), tokens);
}

/** As much of a transcript from `start` as fits, up to the end of a line or a sentence if one is near. */
export function pageOf(transcript: string, start: number, tokens: number): { page: string; end: number } {
  let page = sliceWhole(transcript, start, start + Math.ceil(tokens * 10));
  for (let size = estimateText(page); size > tokens; size = estimateText(page)) {
    page = sliceWhole(page, 0, Math.floor(page.length * Math.min(0.95, tokens / size)));
  }
  if (start + page.length < transcript.length) {
    const ends = ["\n", ". ", "。", " "].map((mark) => page.lastIndexOf(mark) + mark.length);
    const end = ends.find((one) => one > page.length / 2);
    page = page.slice(0, end);
  }
  const line = start === 0 ? 0 : transcript.lastIndexOf("\n", start - 1) + 1;
  // A page that starts in the middle of a line repeats that line's start, to show who is speaking.
  const lead = line < start ? `${clip(transcript.slice(line, line + 30), 20)} ` : "";
  return { page: lead + page.trimEnd(), end: start + page.length };
}

/** Shortens a text to about so many tokens. */
export function clipTokens(text: string, tokens: number): string {
  let clipped = text;
  for (let size = estimateText(clipped); size > Math.max(1, tokens); size = estimateText(clipped)) {
    clipped = clip(text, Math.floor((clipped.length - 2) * Math.min(0.95, tokens / size)));
  }
  return clipped;
}

/** The texts that are not empty, each under its heading. */
export function sections(texts: Record<string, string>): string {
  return Object.entries(texts)
    .flatMap(([heading, text]) => (text === "" ? [] : `${heading}:\n${text}`))
    .join("\n\n");
}

/** A request with no tools, made of instructions and one message. */
export function requestOf(
  instructions: string,
  text: string,
  rest: Pick<ModelRequest, "settings" | "output">,
): ModelRequest {
  const messages: Message[] = [
    { role: "system", content: [textPart(instructions)] },
    { role: "user", content: [textPart(text)] },
  ];
  return { messages, tools: [], ...rest };
}
