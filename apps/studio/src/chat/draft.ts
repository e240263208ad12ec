import { type Caller, isRecord, parseJson } from "@agent/contracts";
import { useLayoutEffect, useState } from "preact/hooks";
import { channel } from "../api/channel.ts";

/** What every message of a conversation is sent with, as it was typed. Empty text means none. */
export type Settings = { data: string; userId: string; roles: string; attributes: string; scope: string };

/** All that has been entered for a conversation's next message. */
export type Draft = Settings & {
  text: string;
  /** The agent that was chosen, if one was. */
  agent: string;
  files: readonly File[];
  /** The names of files that were attached before the page was loaded again. A browser does not keep the files. */
  lostFiles: readonly string[];
  /** A message that was sent and got no answer, and the id that its run has if it arrived. */
  unconfirmed?: { content: string; runId: string };
};

export const emptyDraft: Draft = {
  text: "",
  agent: "",
  files: [],
  lostFiles: [],
  data: "",
  userId: "",
  roles: "",
  attributes: "",
  scope: "",
};

const prefix = "belay.draft.";
const drafts = new Map<string, Draft>();
const edits = channel();

/** Each caller has a draft for each session, and one for a conversation that has not begun. */
export function draftKey({ name, scope, user }: Caller, session: string | undefined): string {
  return prefix + JSON.stringify([name, scope, user?.id, session]);
}

export function readDraft(key: string): Draft {
  const draft = drafts.get(key) ?? storedDraft(key);
  drafts.set(key, draft);
  return draft;
}

/** Changes a draft, and keeps it until the tab closes. */
export function editDraft(key: string, change: Partial<Draft>): void {
  const draft = { ...readDraft(key), ...change };
  drafts.set(key, draft);
  edits.emit();
  const { files, lostFiles, ...rest } = draft;
  try {
    sessionStorage.removeItem(key);
    sessionStorage.setItem(
      key,
      JSON.stringify({ ...rest, lostFiles: [...lostFiles, ...files.map(({ name }) => name)] }),
    );
  } catch {
    // Without storage, or room in it, the draft lasts until the page is loaded again.
  }
}

/** Removes every draft, so that whoever uses the tab next cannot read one. */
export function forgetDrafts(): void {
  drafts.clear();
  try {
    for (const key of Object.keys(sessionStorage)) if (key.startsWith(prefix)) sessionStorage.removeItem(key);
  } catch {
    // Without storage, none was stored.
  }
}

/** The draft as it is now. The component renders again when it changes. */
export function useDraft(key: string): Draft {
  const [, setSeen] = useState<Draft>();
  useLayoutEffect(() => edits.listen(() => setSeen(readDraft(key))), [key]);
  return readDraft(key);
}

function storedDraft(key: string): Draft {
  try {
    const stored = parseJson(sessionStorage.getItem(key) ?? "");
    return isRecord(stored) ? { ...emptyDraft, ...stored } : emptyDraft;
  } catch {
    return emptyDraft;
  }
}
