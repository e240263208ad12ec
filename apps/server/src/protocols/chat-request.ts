import { type ContentPart, type RunInfo, textOf, textPart } from "@agent/contracts";
import type { Input } from "@agent/interface";
import { attachmentOrNote } from "@agent/interface/host";
import { type Access, type Run, type StartRequest, undefinedOn } from "../access/access.ts";
import { isOffTheWeb, webOnly } from "../access/chat-input.ts";
import { runIdForKey, startOnce } from "../access/idempotency-key.ts";
import { runIdFor } from "../access/run-id.ts";
import { invalid } from "../errors.ts";
import { assertInputSize } from "../intake/input-size.ts";

// Chat clients send the whole conversation with each request. Any tool calls, results or approvals in it are ignored,
// since a client could have made them up.

/** A client's message, cut down to what a person or the model said. */
export type ClientMessage = { role: "system" | "user" | "assistant"; content: ContentPart[]; id?: string };

export type ChatRequest = {
  agent: string;
  messages: readonly ClientMessage[];
  session?: string;
  data?: unknown;
  /** The request's idempotency key, for a protocol whose messages have no ids. */
  key?: string;
  /** The run's id, if it has already been chosen. A run that has it is given as it is, even if it has failed. */
  runId?: string;
  /** Which of the last message's runs is meant, from 0. A message that was taken back gets a new run when it returns. */
  version?: number;
  /** Every turn of the session has been rewound, so the earlier messages are used as they are for a new session. */
  isFirst?: boolean;
  /** What the model should know before it reads the last message. It is said as the user, and input guards see it. */
  preface?: readonly string[];
};

/**
 * Starts a run on the last message. The earlier messages are used only if the session has no journal yet.
 * The last message's id and words, or else `key`, identify the request: sending it again gives the same run, resumed if
 * it had failed.
 */
export async function startChatRun(access: Access, request: ChatRequest): Promise<Run> {
  const { agent, session, data, key, preface = [] } = request;
  const { before, last, after } = turnOf(request.messages);
  if (!last || last.role === "assistant") throw invalid("The messages must end with one from the user.");
  if (last.content.some(isOffTheWeb)) throw invalid(webOnly);
  const known = await knownRun(access, request);
  if (known)
    return known.info.status === "failed" && !request.runId ? access.resume(known.run.id) : access.shown(known.run);

  const notes = preface.map((text): ClientMessage => ({ role: "user", content: [textPart(text)] }));
  const startWith = (history: ClientMessage[]): StartRequest => {
    assertInputSize([...history, last, ...after]);
    const earlier = [...history, ...after].flatMap(earlierMessage);
    const messages = [...earlier, ...notes, { ...last, role: "user" }];
    const input = messages.map(({ role, content }) => ({ role, content })) as Input;
    const messageIds = last.id === undefined ? undefined : messages.map(({ id }) => id ?? null);
    return { agent, session, data, input, messageIds };
  };
  const isNew = session === undefined || request.isFirst || !(await access.latest(session, "run"));
  const start = startWith(isNew ? before : []);
  // A repeat of this request may find the session in use although the first found it new, and so have another input.
  if (key) {
    const first = await access.find(runIdForKey(access, key, start), "run");
    const run = await startOnce(access, key, start, ...(session ? [startWith(isNew ? [] : before)] : []));
    return first?.info.status === "failed" ? access.resume(run.id) : run;
  }
  const runId = runIdOf(access, request);
  const run = await access.start({ ...start, runId }).catch(undefinedOn("conflict"));
  return run ?? access.run(runId ?? "", "run");
}

/** The runs that the last message has had under this id and with these words, oldest first. */
export async function runsOfMessage(access: Access, request: ChatRequest): Promise<RunInfo[]> {
  const runs: RunInfo[] = [];
  for (;;) {
    const known = await knownRun(access, { ...request, version: runs.length });
    if (!known) return runs;
    runs.push(known.info);
  }
}

/** Whether the request ends with a user's message for which no run has been started. */
export async function isNewMessage(access: Access, request: ChatRequest): Promise<boolean> {
  const { last } = turnOf(request.messages);
  return last !== undefined && last.role !== "assistant" && !(await knownRun(access, request));
}

/** The message that the request starts a run on. */
export function lastMessageOf({ messages }: Pick<ChatRequest, "messages">): ClientMessage | undefined {
  return turnOf(messages).last;
}

/** A client's name for a role, as one of ours. Belay gives a system message no more authority than the user's. */
export function roleOf(role: string): ClientMessage["role"] {
  if (role === "assistant") return role;
  return role === "system" || role === "developer" ? "system" : "user";
}

type Turn = { before: ClientMessage[]; last: ClientMessage | undefined; after: ClientMessage[] };

/** Splits the messages around the one that starts the run. Some clients put system messages after the user's. */
function turnOf(messages: readonly ClientMessage[]): Turn {
  const spoken = messages.findLastIndex(({ role }) => role !== "system");
  const at = messages[spoken]?.role === "user" ? spoken : messages.length - 1;
  return { before: messages.slice(0, at), last: messages[at], after: messages.slice(at + 1) };
}

async function knownRun(access: Access, request: ChatRequest): ReturnType<Access["find"]> {
  const id = runIdOf(access, request);
  return id === undefined ? undefined : access.find(id, "run");
}

/**
 * The id of the last message's run, if it has one that can be known. With `key`, it is the id that release 1 gave such a
 * run, which may still be in the store.
 */
function runIdOf({ caller }: Access, request: ChatRequest): string | undefined {
  const { agent, messages, session, key, runId, version = 0 } = request;
  if (runId) return runId;
  const { id = key, content } = turnOf(messages).last ?? {};
  return id ? runIdFor([caller.scope, agent, session, id, content, ...(version > 0 ? [version] : [])]) : undefined;
}

/**
 * What the model is given of a message that does not start the run. An empty one is left out, and a system message
 * loses its id, which keeps it out of the chat's history.
 */
function earlierMessage({ role: given, content, id }: ClientMessage): ClientMessage[] {
  const role = given === "system" ? "user" : given;
  const kept = role === "user" ? content.map(earlierPart) : [textPart(textOf(content))];
  return kept.every((part) => part.type === "text" && part.text.trim() === "")
    ? []
    : [{ role, content: kept, id: given === "system" ? undefined : id }];
}

/** A client goes on sending a message that was refused. So in an earlier message, a bad attachment becomes a note. */
function earlierPart(part: ContentPart): ContentPart {
  if (isOffTheWeb(part)) return textPart(`[${webOnly}]`);
  return part.type === "text" ? part : attachmentOrNote(part);
}
