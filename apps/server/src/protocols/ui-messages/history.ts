import type { ContentPart, Message, RunEvent, RunStatus, SessionEvent } from "@agent/contracts";
import { unquoted } from "../../access/chat-input.ts";
import type { TurnInfo, TurnPage } from "../../access/session-feed.ts";
import { AssistantMessage, type UiMessage, type UiPart } from "./assistant-message.ts";
import { ChunkWriter, type Client, type Rest } from "./chunks.ts";

export type ChatHistory = {
  messages: UiMessage[];
  /** The id of the reply that is being written, and is left out of `messages`. */
  streaming?: string;
  nextCursor?: string;
};

/** A page gives up its oldest turns while it has more characters than this, and more than one turn. */
const longestPage = 32_000_000;

/** Whether a run with this status is neither at its end nor paused. */
export function isGoing(status: RunStatus): status is "queued" | "running" {
  return status === "queued" || status === "running";
}

/**
 * A page of a session's turns as UI messages. On the `isNewest` page, the last reply is left out while it is being
 * written: `resumeStream` gives it from its start, and a client would add that to any part that it already had.
 */
export async function chatHistory(page: TurnPage, client: Client, isNewest: boolean): Promise<ChatHistory> {
  const held = new HeldTurns(page, client);
  await page.read((event) => held.onEvent(event));
  const last = page.turns.at(-1);
  const streaming = isNewest && last && isGoing(last.status) ? last.runId : undefined;
  const messages = [...held.turns.values()].flatMap((turn) =>
    turn.info.runId === streaming ? turn.input : [...turn.input, turn.reply()],
  );
  return { messages, streaming, nextCursor: held.nextCursor };
}

/** Is given a page's events in order, and holds the newest of its turns that fit in one answer. */
class HeldTurns {
  readonly turns = new Map<string, Turn>();
  nextCursor: string | undefined;
  readonly #infos: Map<string, TurnInfo>;
  /** The top-level run of each child. */
  readonly #roots = new Map<string, string>();
  readonly #client: Client;
  #length = 0;

  constructor({ turns, hasEarlier }: TurnPage, client: Client) {
    this.#infos = new Map(turns.map((info) => [info.runId, info]));
    this.#client = client;
    this.nextCursor = hasEarlier ? turns[0]?.runId : undefined;
  }

  onEvent(event: SessionEvent): void {
    if (event.type === "session.rewound") this.#drop(event.data.runs);
    else if (event.type === "session.cleared") {
      this.#drop([...this.turns.keys()]);
      this.nextCursor = undefined;
    } else this.#onRunEvent(event);
  }

  #onRunEvent(event: RunEvent): void {
    const { type, runId, parentRunId } = event;
    if (parentRunId !== undefined) this.#roots.set(runId, this.#roots.get(parentRunId) ?? parentRunId);
    const info = this.#infos.get(runId);
    if (type === "run.queued" && info) this.turns.set(runId, new Turn(info, this.#client));
    const turn = this.turns.get(this.#roots.get(runId) ?? runId);
    if (!turn) return;
    this.#length -= turn.length;
    turn.onEvent(event);
    this.#length += turn.length;
    while (this.#length > longestPage && this.turns.size > 1) {
      const [oldest, next] = this.turns.keys();
      this.#drop([oldest as string]);
      this.nextCursor = next;
    }
  }

  #drop(runIds: readonly string[]): void {
    for (const runId of runIds) {
      this.#length -= this.turns.get(runId)?.length ?? 0;
      this.turns.delete(runId);
    }
  }
}

/** One top-level run: the messages that it was given, and its reply. */
class Turn {
  readonly info: TurnInfo;
  input: UiMessage[] = [];
  readonly #writer: ChunkWriter;
  readonly #reply: AssistantMessage;
  #inputLength = 0;
  /** How the run's events say that it has ended or paused, unless it has gone on since. */
  #rest: Rest | undefined;

  constructor(info: TurnInfo, { sdk, isCustomer }: Client) {
    this.info = info;
    // History needs no chunk to reach the client, so it has what only version 7 can be streamed.
    this.#writer = new ChunkWriter(info.runId, { sdk: 7, isCustomer });
    this.#reply = new AssistantMessage({ keepsReasons: sdk >= 7 });
    this.#reply.add([this.#writer.start()]);
  }

  get length(): number {
    return this.#inputLength + this.#reply.length;
  }

  onEvent(event: RunEvent): void {
    this.#reply.add(this.#writer.onEvent(event));
    const { type, runId, data } = event;
    if (runId !== this.info.runId) return;
    if (type === "run.queued") {
      this.input = inputMessages(runId, data.input, data.messageIds);
      this.#inputLength = JSON.stringify(this.input).length;
    } else if (type === "run.finished") this.#rest = data;
    else if (type === "run.paused") this.#rest = { status: "paused", usage: this.info.usage };
    else if (type === "run.resumed") this.#rest = undefined;
  }

  reply(): UiMessage {
    const { status } = this.info;
    if (this.#rest && !isGoing(status)) this.#reply.add(this.#writer.end(this.#rest));
    else this.#reply.add(this.#writer.soFar(isGoing(status) ? status : "running"));
    return this.#reply.finish();
  }
}

/** What people and the model said in a run's input, under the ids that the client gave, if it gave any. */
function inputMessages(runId: string, input: readonly Message[], ids?: readonly (string | null)[]): UiMessage[] {
  return input.map(unquoted).flatMap(({ role, content }, at): UiMessage[] => {
    const id = ids?.[at] === undefined ? `${runId}:${at}` : ids[at];
    if (typeof id !== "string" || (role !== "user" && role !== "assistant")) return [];
    const parts = content.flatMap((part) => (part.type === "call" || part.type === "reasoning" ? [] : uiPart(part)));
    return parts.length > 0 ? [{ id, role, parts }] : [];
  });
}

function uiPart(part: ContentPart): UiPart {
  if (part.type === "text") return { type: "text", text: part.text };
  const { mediaType, url = `data:${mediaType};base64,${part.data}` } = part;
  return { type: "file", mediaType, filename: part.type === "file" ? part.name : undefined, url };
}
