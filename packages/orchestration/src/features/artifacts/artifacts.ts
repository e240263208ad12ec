import { hash } from "node:crypto";
import {
  type ContentPart,
  cannotTakeTools,
  parseJson,
  type Store,
  sliceWhole,
  textOf,
  textPart,
} from "@agent/contracts";
import { lost } from "../../core/errors.ts";
import type { Feature } from "../../core/feature.ts";
import { itemsOf } from "../../core/history.ts";
import type { SessionState } from "../../core/state.ts";

// An artifact is a text that is too long for the model's view. It is stored once, as a blob of its session.

export const artifactReader = "read_artifact";

/** A longer result becomes an artifact, and the model sees this much of its start. */
export const longestResult = 20_000;
export const shownOfArtifact = 2_000;

export function artifactBlob(session: string, text: string): { id: string; hash: string; text: string } {
  // The text is stored as JSON, because not every store takes NUL or half a character.
  const json = JSON.stringify(text);
  const id = `a_${hash("sha256", json, "hex").slice(0, 12)}`;
  return { id, hash: blobHash(session, id), text: json };
}

/** Undefined if the session has no such artifact. Throws `journal_damaged` if it has, and that cannot be read. */
export async function readArtifact(store: Store, session: string, id: string): Promise<string | undefined> {
  const json = await store.blob(blobHash(session, id));
  const text = json === undefined ? undefined : parseJson(json);
  if (json === undefined || typeof text === "string") return text as string | undefined;
  throw lost(`Artifact ${id}`, session);
}

/** Whatever looks like an artifact's id in this text. */
export function artifactIdsIn(text: string): string[] {
  return text.match(/a_[0-9a-f]{12}/g) ?? [];
}

/** The key of an artifact's blob. The session is part of the key, so no id leads to another session's text. */
export function blobHash(session: string, id: string): string {
  return hash("sha256", JSON.stringify(["artifact", session, id]), "base64url");
}

/** The start of the text and where to find the rest, then any images and files. */
export function preview(content: readonly ContentPart[], id: string, length: number): ContentPart[] {
  const text = textOf(content);
  const start = sliceWhole(text, 0, length);
  const note = `[Only the first ${start.length} of ${text.length} characters are shown. Use ${artifactReader} with id "${id}" to read on or to search.]`;
  return [textPart(`${start}\n${note}`), ...content.filter((part) => part.type !== "text")];
}

/** The model is offered the tool that reads artifacts only once the session has one. */
export type ArtifactState = SessionState & { hasArtifacts?: boolean };

export const artifacts: Feature = {
  onResult: (state, _run, _call, { artifact }) => withArtifacts(state, Boolean(artifact)),
  on: {
    // A long input can become an artifact where the model takes no tools. The reader would then fail every later turn.
    "model.failed"(state, _run, { error }): ArtifactState {
      if (!hasArtifacts(state) || !error.message.includes(cannotTakeTools)) return state;
      const hasUsedTools = itemsOf(state.conversation.history).some(({ role }) => role === "tool");
      return hasUsedTools ? state : { ...state, hasArtifacts: false };
    },
  },
};

export function withArtifacts(state: SessionState, hasMadeOne: boolean): ArtifactState {
  return hasMadeOne ? { ...state, hasArtifacts: true } : state;
}

export function hasArtifacts(state: ArtifactState): boolean {
  return state.hasArtifacts === true;
}
