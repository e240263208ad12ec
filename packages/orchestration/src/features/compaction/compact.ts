import {
  type ContentPart,
  clip,
  type ExecutionResult,
  estimateMessages,
  estimateText,
  type Message,
  type TaskError,
  textOf,
} from "@agent/contracts";
import { briefInput } from "../../core/conversation.ts";
import type { NewEvent } from "../../core/events.ts";
import type { Environment } from "../../core/feature.ts";
import { callsOf, expected, isFlow, isUnfinished } from "../../core/lookups.ts";
import { hasEnded } from "../../core/phases.ts";
import type { Run, SessionState, Write } from "../../core/state.ts";
import { artifactReader, preview } from "../artifacts/artifacts.ts";
import { promptTokensOf } from "../budget/budget.ts";
import { unknownOutcomesIn } from "../unknown-outcomes/state.ts";
import {
  type CompactionEvents,
  type CompactionRun,
  type Cut,
  compactedHistory,
  compactedIn,
  type ShelvedWrites,
} from "./compaction.ts";
import { isWorthTrimming, layoutOf } from "./cut.ts";
import { clipTokens, fitLines, linesOf } from "./transcript.ts";

export type CompactedEvent = NewEvent<Pick<CompactionEvents, "context.compacted">>;

/** How the summary is made. `text` is what a model wrote. */
export type Summary = { method: "rules" | "none" } | { method: "model"; text: string };

/** Stores a text as an artifact, and returns its id. */
type StoreArtifact = (text: string) => string;

/** A model's summary of fewer tokens than this is taken to have failed, and one made by rules is added to it. */
const shortestSummary = 20;

/** The event that makes this cut. `artifact` stores a text and gives its id. */
export function compact(state: SessionState, run: Run, cut: Cut, by: Summary, artifact: StoreArtifact): CompactedEvent {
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

/** Shortens the long texts of a kept message to `length`, and stores each whole text as an artifact. */
function trim(message: Message, at: number, length: number, artifact: StoreArtifact): CompactedEvent["trimmed"] {
  const shorter = (content: ContentPart[]): ContentPart[] => {
    const text = textOf(content);
    return isWorthTrimming(text.length, length) ? preview(content, artifact(text), length) : content;
  };
  if (message.role === "user") return [{ at, message: { role: "user", content: shorter(message.content) } }];
  if (message.role !== "tool") return [];
  const content = message.content.map((result) => ({ ...result, content: shorter(result.content) }));
  return [{ at, message: { role: "tool", content } }];
}

type Carried = Pick<CompactionEvents["context.compacted"], "carried" | "shelved">;

/**
 * The part of the note that comes from the journal, whatever the summary says: the conversation's first request, and
 * the writes whose calls are not among the `kept` messages. Pending writes and those of unknown outcome are always
 * listed. Others go to an artifact if they do not fit in `tokens`.
 */
function carriedOf(
  state: SessionState,
  run: Run,
  { kept, tokens }: { kept: readonly Message[]; tokens: number },
  artifact: StoreArtifact,
): Carried {
  const visible = new Set(
    kept.flatMap(({ content }) => content.flatMap((part) => (part.type === "call" ? part.id : []))),
  );
  const { opening } = state.conversation;
  const shelvedBefore = compactedIn(state.conversation).shelved;
  const writes = state.conversation.writes.filter(({ call }) => !visible.has(call));
  // To save room, the writes' results are dropped first. If the calls alone still do not fit, only half of the room is
  // filled, so that the next compaction is not due at once.
  const showsResults = sizeOfWrites(writes) <= tokens / 2;
  const write = showsResults ? lineOf : callLine;
  const listed =
    showsResults || estimateText(writes.map(callLine).join("\n")) <= tokens
      ? new Set(writes)
      : fairShare(writes, tokens / 2);
  const leaving = writes.filter((one) => !listed.has(one));
  const shelved = leaving.length > 0 ? shelve(shelvedBefore, leaving, artifact) : undefined;
  const { counts, artifact: id } = shelved ?? shelvedBefore ?? {};
  const others = Object.entries(counts ?? {}).map(([tool, count]) => `${count} of ${tool}`);

  const lines = [
    ...writes.filter((one) => listed.has(one)).map(write),
    ...(id ? [`- and more: ${others.join(", ")}. Use ${artifactReader} with id "${id}" to see them.`] : []),
    ...openLines(state, run, visible),
  ];
  const isFirst = opening === undefined || opening === clip(run.goal.text, 1_000);
  const sections = [
    isFirst ? "" : `The conversation began with: ${clip(opening ?? "", Math.max(200, tokens))}`,
    lines.length === 0 ? "" : `Calls that change things, from the journal. Do not repeat them:\n${lines.join("\n")}`,
  ];
  return { carried: sections.filter(Boolean).join("\n\n"), shelved };
}

export function sizeOfWrites(writes: readonly Write[]): number {
  return estimateText(writes.map(lineOf).join("\n"));
}

function callLine({ status, tool, input }: Write): string {
  return `- ${status}: ${tool} ${input}`;
}

function lineOf(write: Write): string {
  return `${callLine(write)} → ${write.result.replace(/\s+/g, " ")}`;
}

/** The calls that are pending or of unknown outcome, and no longer `visible`. A child is never shown a pending call. */
function openLines(state: SessionState, run: Run, visible: ReadonlySet<string>): string[] {
  const unknown = unknownOutcomesIn(state).filter(({ call }) => !visible.has(call));
  const pending = (run.parent ? [] : state.runs)
    .filter((one) => !isFlow(one) && !hasEnded(one.phase))
    .flatMap(callsOf)
    .filter((call) => isUnfinished(call) && !visible.has(call.id) && !unknown.some((one) => one.call === call.id));
  return [
    ...pending.map(
      ({ id, tool, prepared }) => `- pending, with callId "${id}": ${tool} ${briefInput(prepared?.input ?? null)}`,
    ),
    ...unknown.map(({ tool, input }) => `- unknown, and may have happened: ${tool} ${briefInput(input)}`),
  ];
}

/**
 * Chooses the writes to list within so many tokens. Each tool's first write is chosen, then each tool's latest ones in
 * turn, so that one refund is not crowded out by a thousand notes.
 */
function fairShare(writes: readonly Write[], tokens: number): Set<Write> {
  const byTool = new Map<string, Write[]>();
  for (const write of writes) {
    const key = `${write.status} ${write.tool}`;
    if (!byTool.has(key)) byTool.set(key, []);
    byTool.get(key)?.push(write);
  }
  const ranked = [...byTool.values()].flatMap((all) =>
    all.map((write, at) => ({ write, rank: at === 0 ? 0 : all.length - at })),
  );
  const listed = new Set<Write>();
  let used = 0;
  for (const { write } of ranked.sort((a, b) => a.rank - b.rank)) {
    const size = estimateText(callLine(write)) + 1;
    if (used + size > tokens) continue;
    used += size;
    listed.add(write);
  }
  return listed;
}

/**
 * Moves writes to an artifact. Each such artifact names the one before it and does not copy it, so that storage stays
 * linear.
 */
function shelve(
  shelved: ShelvedWrites | undefined,
  writes: readonly Write[],
  artifact: StoreArtifact,
): Carried["shelved"] {
  const counts = new Map(Object.entries(shelved?.counts ?? {}));
  for (const { tool } of writes) counts.set(tool, (counts.get(tool) ?? 0) + 1);
  const earlier = shelved ? [`Earlier ones are in the artifact "${shelved.artifact}".`] : [];
  const id = artifact([...earlier, ...writes.map(lineOf)].join("\n"));
  return { counts: Object.fromEntries(counts), artifact: id, calls: writes.map(({ call }) => call) };
}

/**
 * The compaction's event, once the call for a summary has ended. The model gets one attempt, and if that fails in any
 * way, rules write the summary.
 */
export function afterSummary(
  state: SessionState,
  run: CompactionRun,
  result: ExecutionResult,
  env: Environment,
): CompactedEvent {
  const reply = result.status === "success" && result.output.type === "reply" ? result.output : undefined;
  const error: TaskError | undefined =
    result.status === "success" ? reply?.problem && { class: "correctable", ...reply.problem } : result.error;
  const summary: Summary = reply && !error ? { method: "model", text: textOf(reply.content) } : { method: "rules" };
  const event = compact(state, run, expected(run.summarizing, "a cut"), summary, (text) => env.artifact(text));
  return { ...event, usage: result.usage, error, modelVersion: reply?.modelVersion };
}
