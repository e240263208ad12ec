import {
  type ConversationLine,
  clip,
  type InterruptDetail,
  type Message,
  type RunEvent,
  type Store,
} from "@agent/contracts";
import { type RunRecord, recordOf } from "../../journal/index-rows.ts";
import { readKnownEvents, runRows } from "../../journal/pages.ts";
import { sessionEvents } from "../../views/session-events.ts";

/** How many turns before the request are read, and how many lines are kept on each side of it. */
const [mostTurns, mostLines] = [5, 20];
/** The most characters of something that was said, and of a tool's result. */
const [longestSaid, longestResult] = [50_000, 2_000];

/**
 * What was said and done before the event `until` of this top-level run: its input, the turns before that, and its own
 * steps. What had been rewound or cleared by then is left out.
 */
export async function conversationBefore(
  store: Store,
  run: RunRecord,
  until: number,
): Promise<NonNullable<InterruptDetail["conversation"]>> {
  const { session, runId } = run.info;
  const earlier = await turnsBefore(store, run);
  const read = [...earlier.slice(0, mostTurns).reverse(), run];
  const turns = new Map(read.map(({ info }): [string, ConversationLine[]] => [info.runId, []]));
  /** The agent of each run and child, and the lines of the turn that it belongs to. */
  const speakers = new Map<string, { agent: string; lines: ConversationLine[] }>();
  let hasOlder = earlier.length > mostTurns;
  const project = sessionEvents();
  await readKnownEvents(store, session, { after: (read[0] ?? run).firstSeq - 1, until }, (stored, seq) => {
    const event = project(stored, seq);
    if (event?.type === "session.rewound") for (const id of event.data.runs) turns.delete(id);
    if (event?.type === "session.cleared") {
      for (const id of turns.keys()) if (id !== runId) turns.delete(id);
      hasOlder = false;
    }
    if (event?.runId === undefined) return;
    if (event.type === "run.queued") {
      const lines = turns.get(event.runId) ?? speakers.get(event.parentRunId ?? "")?.lines;
      if (lines) speakers.set(event.runId, { agent: event.data.agent, lines });
    }
    const speaker = speakers.get(event.runId);
    if (!speaker) return;
    if (event.type === "run.handed") speaker.agent = event.data.agent;
    const asker = speakers.get(event.parentRunId ?? "")?.agent;
    for (const line of linesOf(event, speaker.agent, asker)) {
      if (line.text.trim() === "") continue;
      speaker.lines.push({ ...line, ...(event.runId === runId && line.role === "user" && { isRequest: true }) });
    }
  });

  const all = [...turns.values()].flat();
  // An input can hold a whole conversation, of which only the user's last message is the request.
  const at = all.findLastIndex(({ isRequest }) => isRequest);
  const before = all.slice(0, Math.max(0, at)).map(({ isRequest: _, ...line }) => line);
  const lines = [
    ...before.slice(-mostLines),
    ...all.slice(Math.max(0, at), at + 1),
    ...all.slice(at + 1).slice(-mostLines),
  ];
  return { lines, isPartial: hasOlder || lines.length < all.length };
}

/** The turns before this run, newest first. There is one more than `mostTurns` if the session has more. */
async function turnsBefore(store: Store, { info }: RunRecord): Promise<RunRecord[]> {
  const turns: RunRecord[] = [];
  for await (const row of runRows(store, { session: info.session, after: info.runId, expected: mostTurns + 1 })) {
    const record = recordOf(row);
    if (!record.consolidates && turns.push(record) > mostTurns) break;
  }
  return turns;
}

/** `asker` is the agent that gave a child its task, which must not be shown as something that the user said. */
function linesOf(event: RunEvent, agent: string, asker: string | undefined): ConversationLine[] {
  switch (event.type) {
    case "run.queued":
      return event.data.input.flatMap((message): ConversationLine[] => {
        const text = clip(saidIn(message), longestSaid);
        if (message.role === "user" && asker === undefined) return [{ role: "user", text }];
        return message.role === "user" || message.role === "assistant"
          ? [{ role: "assistant", name: asker ?? agent, text }]
          : [];
      });
    case "model.finished":
      return event.data.problem ? [] : [{ role: "assistant", name: agent, text: clip(event.data.text, longestSaid) }];
    case "tool.finished":
      return [{ role: "tool", name: event.data.tool, text: clip(event.data.output, longestResult) }];
    case "interrupt.opened": {
      const { kind, message } = event.data.interrupt;
      return kind === "question" ? [{ role: "assistant", name: agent, text: clip(message, longestSaid) }] : [];
    }
    case "interrupt.answered": {
      const { answer } = event.data;
      if (answer.type !== "reply") return [];
      const reply = typeof answer.value === "string" ? answer.value : JSON.stringify(answer.value);
      return [{ role: "tool", name: `reply${answer.by ? ` by ${answer.by}` : ""}`, text: clip(reply, longestResult) }];
    }
    default:
      return [];
  }
}

/** A message's text. An attachment is only named. */
function saidIn({ content }: Message): string {
  const parts = content.flatMap((part) => {
    if (part.type === "text") return part.text;
    return part.type === "image" || part.type === "file" ? `[${part.type}: ${part.mediaType}]` : [];
  });
  return parts.join("\n");
}
