import { clip, estimateText, type Message } from "@agent/contracts";
import { hasEnded } from "../../core/phases.ts";
import { isFlow, isUnfinished, type Run, type SessionState, type Write } from "../../core/state.ts";
import { briefInput } from "../../core/writes.ts";
import { artifactReader } from "../artifacts/artifacts.ts";
import { unknownOutcomesIn } from "../unknown-outcomes/state.ts";
import { type CompactionEvents, compactedIn, type ShelvedWrites } from "./compaction.ts";

type Carried = Pick<CompactionEvents["context.compacted"], "carried" | "shelved">;

/**
 * What comes through compaction from the journal, whatever the summary says: the first request, and the writes whose calls are
 * no longer among `kept`. Pending and unknown ones are always listed. Others past `tokens` go to an artifact.
 */
export function carriedOf(
  state: SessionState,
  run: Run,
  { kept, tokens }: { kept: readonly Message[]; tokens: number },
  artifact: (text: string) => string,
): Carried {
  const visible = new Set(
    kept.flatMap(({ content }) => content.flatMap((part) => (part.type === "call" ? part.id : []))),
  );
  const { opening } = state.conversation;
  const shelvedBefore = compactedIn(state.conversation).shelved;
  const writes = state.conversation.writes.filter(({ call }) => !visible.has(call));
  // Results are left out before any write is. Once writes must be left out, many are, so that the next compaction is not due at once.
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
    .flatMap(({ calls }) => calls)
    .filter((call) => isUnfinished(call) && !visible.has(call.id) && !unknown.some((one) => one.call === call.id));
  return [
    ...pending.map(
      ({ id, tool, prepared }) => `- pending, with callId "${id}": ${tool} ${briefInput(prepared?.input ?? null)}`,
    ),
    ...unknown.map(({ tool, input }) => `- unknown, and may have happened: ${tool} ${briefInput(input)}`),
  ];
}

/** Each tool's first write, then its latest ones in turn, so that one refund is not crowded out by a thousand notes. */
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

/** Moves writes to an artifact. Each such artifact names the one before it and does not copy it, so that storage stays linear. */
function shelve(
  shelved: ShelvedWrites | undefined,
  writes: readonly Write[],
  artifact: (text: string) => string,
): Carried["shelved"] {
  const counts = new Map(Object.entries(shelved?.counts ?? {}));
  for (const { tool } of writes) counts.set(tool, (counts.get(tool) ?? 0) + 1);
  const earlier = shelved ? [`Earlier ones are in the artifact "${shelved.artifact}".`] : [];
  const id = artifact([...earlier, ...writes.map(lineOf)].join("\n"));
  return { counts: Object.fromEntries(counts), artifact: id, calls: writes.map(({ call }) => call) };
}
