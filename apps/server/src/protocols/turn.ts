import { hash } from "node:crypto";
import { type ContentPart, canonicalJson, type Json, textOf, textPart } from "@agent/contracts";
import type { Input } from "@agent/interface";
import type { Access, Run } from "../access/access.ts";
import { invalid } from "../errors.ts";

// Chat clients send the whole conversation each time. None of its calls, results or approvals is believed.

/** A client's message, cut down to what a person or the model said. */
export type Said = { role: "user" | "assistant"; content: ContentPart[]; id?: string };

type Turn = { agent: string; messages: readonly Said[]; session?: string; data?: unknown; key?: string };

/**
 * Starts a run on the last message. The earlier ones count only if the session has no journal yet. A turn is known by
 * `key`, or by its message's id: sent again, it gives the same run, resumed if it had failed.
 */
export async function takeTurn(access: Access, turn: Turn): Promise<Run> {
  const { agent, messages, session, data } = turn;
  const last = messages.at(-1);
  if (last?.role !== "user") throw invalid("The messages must end with one from the user.");
  const runId = runIdOf(access, turn);
  const known = runId === undefined ? undefined : await access.find(runId, "run");
  if (known) return known.info.status === "failed" ? access.resume(known.run.id) : known.run;

  const isNew = session === undefined || !(await access.latest(session, "run"));
  const earlier = messages.slice(0, isNew ? -1 : 0).flatMap(({ role, content }) => {
    const kept = role === "user" ? content : [textPart(textOf(content))];
    return kept.every((part) => part.type === "text" && part.text.trim() === "") ? [] : { role, content: kept };
  });
  const input = [...earlier, { role: "user", content: last.content }] as Input;
  return access.start(agent, input, { session, runId, data: data as Json | undefined });
}

/** Whether it ends with a user's message that has no run yet. */
export async function isNewTurn(access: Access, turn: Turn): Promise<boolean> {
  return turn.messages.at(-1)?.role === "user" && !(await access.find(runIdOf(access, turn) ?? "-", "run"));
}

function runIdOf({ caller }: Access, { agent, messages, session, key }: Turn): string | undefined {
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
