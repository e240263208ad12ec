import { type ContentPart, textOf, textPart } from "@agent/contracts";
import type { Input } from "@agent/interface";
import { attachmentOrNote } from "@agent/interface/host";
import { type Access, type Run, undefinedOn } from "../access/access.ts";
import { runIdFor } from "../access/run-id.ts";
import { invalid } from "../errors.ts";

// Chat clients send the whole conversation with each request. Any tool calls, results or approvals in it are ignored,
// since a client could have made them up.

/** A client's message, cut down to what a person or the model said. */
export type ClientMessage = { role: "system" | "user" | "assistant"; content: ContentPart[]; id?: string };

type ChatRequest = {
  agent: string;
  messages: readonly ClientMessage[];
  session?: string;
  data?: unknown;
  /** The request's idempotency key, for a protocol whose messages have no ids. */
  key?: string;
  /** The run's id, if it has already been chosen. A run that has it is given as it is, even if it has failed. */
  runId?: string;
  /** What the model should know before it reads the last message. It is said as the user, and input guards see it. */
  preface?: readonly string[];
};

const webOnly =
  "An attachment's URL must be a web address or a data: URL. Send the bytes of a blob: or a local file as a data: URL.";

/**
 * Starts a run on the last message. The earlier messages are used only if the session has no journal yet.
 * The last message's id, or else `key`, identifies the request: sending it again gives the same run, resumed if it had
 * failed.
 */
export async function startChatRun(access: Access, request: ChatRequest): Promise<Run> {
  const { agent, session, data, preface = [] } = request;
  const { before, last, after } = turnOf(request.messages);
  if (!last || last.role === "assistant") throw invalid("The messages must end with one from the user.");
  if (last.content.some(isOffTheWeb)) throw invalid(webOnly);
  const known = await knownRun(access, request);
  if (known) return known.info.status === "failed" && !request.runId ? access.resume(known.run.id) : known.run;

  const isNew = session === undefined || !(await access.latest(session, "run"));
  const earlier = [...(isNew ? before : []), ...after].flatMap(({ role: given, content }) => {
    const role = given === "system" ? "user" : given;
    const kept = role === "user" ? content.map(earlierPart) : [textPart(textOf(content))];
    return kept.every((part) => part.type === "text" && part.text.trim() === "") ? [] : { role, content: kept };
  });
  const notes = preface.map((text) => ({ role: "user", content: [textPart(text)] }));
  const input = [...earlier, ...notes, { role: "user", content: last.content }] as Input;
  const [runId] = runIdsOf(access, request);
  // A repeat of this request may have started the run meanwhile, and so have made the session look old.
  const run = await access.start({ agent, input, session, runId, data }).catch(undefinedOn("conflict"));
  return run ?? access.run(runId ?? "", "run");
}

/** Whether the request ends with a user's message for which no run has been started. */
export async function isNewMessage(access: Access, request: ChatRequest): Promise<boolean> {
  const { last } = turnOf(request.messages);
  return last !== undefined && last.role !== "assistant" && !(await knownRun(access, request));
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
  for (const id of runIdsOf(access, request)) {
    const found = await access.find(id, "run");
    if (found) return found;
  }
  return undefined;
}

/** The id that the request's run gets, followed by any that a stored run of the same request may have. */
function runIdsOf({ caller }: Access, { agent, messages, session, key, runId }: ChatRequest): string[] {
  if (runId) return [runId];
  const { id = key, content } = turnOf(messages).last ?? {};
  if (!id) return [];
  const request = [caller.scope, agent, session, id, content];
  // Callers choose their keys independently, so a key counts only for its own. Release 1 left the caller out.
  return (key ? [[...request, caller.name], request] : [request]).map(runIdFor);
}

/**
 * Whether a part has a URL that is neither on the web nor holds its bytes. A vendor would open one such as `gs:` with
 * the operator's credentials, so a chat client may not give it.
 */
function isOffTheWeb(part: ContentPart): boolean {
  return part.type !== "text" && part.url !== undefined && !/^\s*(https?|data):/i.test(part.url);
}

/** A client goes on sending a message that was refused. So in an earlier message, a bad attachment becomes a note. */
function earlierPart(part: ContentPart): ContentPart {
  if (isOffTheWeb(part)) return textPart(`[${webOnly}]`);
  return part.type === "text" ? part : attachmentOrNote(part);
}
