import { hash } from "node:crypto";
import { type ContentPart, canonicalJson, textOf, textPart } from "@agent/contracts";
import type { Input } from "@agent/interface";
import { attachmentOrNote } from "@agent/interface/host";
import type { Access, Run } from "../access/access.ts";
import { invalid } from "../errors.ts";

// Chat clients send the whole conversation with each request. Any tool calls, results or approvals in it are ignored,
// since a client could have made them up.

/** A client's message, cut down to what a person or the model said. */
export type ClientMessage = { role: "user" | "assistant"; content: ContentPart[]; id?: string };

type ChatRequest = {
  agent: string;
  messages: readonly ClientMessage[];
  session?: string;
  data?: unknown;
  /** The request's idempotency key, for a protocol whose messages have no ids. */
  key?: string;
};

const webOnly =
  "An attachment's URL must be a web address or a data: URL. Send the bytes of a blob: or a local file as a data: URL.";

/**
 * Starts a run on the last message. The earlier messages are used only if the session has no journal yet.
 * The last message's id, or else `key`, identifies the request: sending it again gives the same run, resumed if it had
 * failed.
 */
export async function startChatRun(access: Access, request: ChatRequest): Promise<Run> {
  const { agent, messages, session, data } = request;
  const last = messages.at(-1);
  if (last?.role !== "user") throw invalid("The messages must end with one from the user.");
  if (last.content.some(isOffTheWeb)) throw invalid(webOnly);
  const runId = runIdOf(access, request);
  const known = runId === undefined ? undefined : await access.find(runId, "run");
  if (known) return known.info.status === "failed" ? access.resume(known.run.id) : known.run;

  const isNew = session === undefined || !(await access.latest(session, "run"));
  const earlier = messages.slice(0, isNew ? -1 : 0).flatMap(({ role, content }) => {
    const kept = role === "user" ? content.map(earlierPart) : [textPart(textOf(content))];
    return kept.every((part) => part.type === "text" && part.text.trim() === "") ? [] : { role, content: kept };
  });
  const input = [...earlier, { role: "user", content: last.content }] as Input;
  return access.start({ agent, input, session, runId, data });
}

/** Whether the request ends with a user's message for which no run has been started. */
export async function isNewMessage(access: Access, request: ChatRequest): Promise<boolean> {
  return request.messages.at(-1)?.role === "user" && !(await access.find(runIdOf(access, request) ?? "-", "run"));
}

function runIdOf({ caller }: Access, { agent, messages, session, key }: ChatRequest): string | undefined {
  const { id = key, content } = messages.at(-1) ?? {};
  return id && `r_${hash("sha256", canonicalJson([caller.scope, agent, session, id, content]), "hex").slice(0, 24)}`;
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
