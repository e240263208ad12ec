import { hash } from "node:crypto";
import { type ContentPart, canonicalJson, textOf, textPart } from "@agent/contracts";
import type { Input } from "@agent/interface";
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

/**
 * Starts a run on the last message. The earlier messages are used only if the session has no journal yet.
 * The last message's id, or else `key`, identifies the request: sending it again gives the same run, resumed if it had
 * failed.
 */
export async function startChatRun(access: Access, request: ChatRequest): Promise<Run> {
  const { agent, messages, session, data } = request;
  const last = messages.at(-1);
  if (last?.role !== "user") throw invalid("The messages must end with one from the user.");
  const runId = runIdOf(access, request);
  const known = runId === undefined ? undefined : await access.find(runId, "run");
  if (known) return known.info.status === "failed" ? access.resume(known.run.id) : known.run;

  const isNew = session === undefined || !(await access.latest(session, "run"));
  const earlier = messages.slice(0, isNew ? -1 : 0).flatMap(({ role, content }) => {
    const kept = role === "user" ? content : [textPart(textOf(content))];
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

/** An image or a file, from a data URL or a web address. */
export function attachment(url: string, given: string | undefined, name?: string): ContentPart {
  const [start, stated] = /^data:([\w.+/-]*)[^,]{0,200};base64,/.exec(url) ?? [];
  if (!start && !/^https?:/i.test(url)) throw invalid("An attachment must be a base64 data URL, or an http address.");
  const mediaType = stated || given || "application/octet-stream";
  const source = start ? { data: url.slice(start.length) } : { url };
  return mediaType.startsWith("image/")
    ? { type: "image", mediaType, ...source }
    : { type: "file", mediaType, ...source, ...(name && { name }) };
}
