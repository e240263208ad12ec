import { BelayError, type Json, type Recording, type RunRow, type Store } from "@agent/contracts";
import { emptySession } from "../core/state.ts";
import { readArtifact } from "../features/artifacts/artifacts.ts";
import { decode, tooNew } from "../journal/codec.ts";
import type { Change } from "../journal/index-rows.ts";
import { applyStored } from "../journal/journal.ts";
import type { StoredManifest } from "../journal/manifest.ts";

/** The run as it is stored, with nothing taken out. Its session's earlier runs come too, since its requests hold them. */
export async function readRecording(store: Store, { id: runId, session }: RunRow): Promise<Recording> {
  const texts = await store.read(session, 0);
  const family = new Set([runId]);
  const used = new Map<string, number>();
  let length = 0;
  for (const [at, text] of texts.entries()) {
    const event = decode(text, { session, seq: at + 1 });
    if (!event) throw tooNew({ session, seq: at + 1 });
    if (event.type === "child.queued" && family.has(event.parent)) family.add(event.run);
    if ("terms" in event && !used.has(event.terms.manifest)) used.set(event.terms.manifest, at);
    if (family.has(event.run)) length = at + 1;
  }
  const kept = texts.slice(0, length);
  const manifests: Recording["manifests"] = {};
  for (const [hash, at] of used) if (at < length) manifests[hash] = JSON.parse((await store.blob(hash)) ?? "null");
  const artifacts: Recording["artifacts"] = {};
  for (const id of new Set(kept.flatMap((text) => text.match(/a_[0-9a-f]{12}/g) ?? []))) {
    const text = await readArtifact(store, session, id);
    if (text !== undefined) artifacts[id] = text;
  }
  const events = kept.map((text) => JSON.parse(text) as Json);
  return { format: "belay-recording", version: 1, runId, session, redacted: "nothing", manifests, artifacts, events };
}

/** Each event with the state before and after it. `isOwn` marks those of the recording's run and its descendants. */
export function* changesIn({ events, session, runId }: Recording): Generator<Change & { isOwn: boolean }> {
  const family = new Set([runId]);
  let before = emptySession;
  for (const stored of events) {
    const { state: after, event } = applyStored(before, JSON.stringify(stored), session);
    if (event.type === "child.queued" && family.has(event.parent)) family.add(event.run);
    yield { session, before, event, after, isOwn: family.has(event.run) };
    before = after;
  }
}

export function manifestIn({ manifests, runId }: Recording, hash: string | undefined): StoredManifest {
  const manifest = hash !== undefined && Object.hasOwn(manifests, hash) && manifests[hash];
  if (manifest) return manifest as StoredManifest;
  throw new BelayError(
    "journal_damaged",
    `The instructions and tools of run ${runId} are missing. Restore it from a backup.`,
  );
}

/** For a step that the run, or the child, never came to. */
export function noSuchStep({ runId }: Recording, { step, child }: StepAddress, last: number | undefined): BelayError {
  const reason =
    last === undefined
      ? `Run ${runId} has no child "${child}"`
      : `Run ${child ?? runId} has no step ${step}${last > 0 ? `: its last is ${last}` : ""}`;
  return new BelayError("unknown_step", `${reason}. belay show lists its steps and children.`);
}

/** A step of the run itself, or of one of its descendants. */
export type StepAddress = { step: number; child?: string };
