import type { Caller, RunInfo } from "@agent/contracts";
import { ApiError, address, post } from "../api/client.ts";
import { newRunId } from "../api/new-run-id.ts";
import { partOf } from "./attachments.ts";
import { draftKey, editDraft, emptyDraft, readDraft } from "./draft.ts";
import { runFields } from "./settings.ts";

const sentRuns = new Set<string>();

/** Whether this run's message was sent from this page, since it was loaded. */
export function wasSentHere(runId: string): boolean {
  return sentRuns.has(runId);
}

/**
 * Starts a run from the session's draft, and takes what was sent out of the draft. If that begins a conversation, the
 * rest of the draft becomes the new session's.
 */
export async function sendDraft(caller: Caller, session: string | undefined, agent: string): Promise<RunInfo> {
  const key = draftKey(caller, session);
  const draft = readDraft(key);
  const { text, files, unconfirmed } = draft;
  const settings = runFields(draft);
  if (settings.problem !== undefined) throw new ApiError(400, settings.problem);
  // Sending the same message again reuses its run id, so a lost response cannot lead to a second run.
  const content = JSON.stringify([agent, text, settings.fields, files.map(({ name, size }) => [name, size])]);
  const runId = unconfirmed?.content === content ? unconfirmed.runId : newRunId();
  editDraft(key, { unconfirmed: { content, runId } });
  sentRuns.add(runId);

  const words = text.trim() === "" ? [] : [{ type: "text", text }];
  const input = files.length === 0 ? text : [...words, ...(await Promise.all(files.map(partOf)))];
  const run = await post<RunInfo>(address(["runs"]), { agent, input, session, runId, ...settings.fields });

  // The user may have gone on writing meanwhile.
  const now = readDraft(key);
  editDraft(key, { ...emptyDraft, unconfirmed: undefined });
  editDraft(draftKey(caller, run.session), {
    ...now,
    agent,
    text: now.text.startsWith(text) ? now.text.slice(text.length) : now.text,
    files: now.files.filter((file) => !files.includes(file)),
    lostFiles: [],
    unconfirmed: undefined,
  });
  return run;
}
