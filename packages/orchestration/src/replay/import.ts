import { BelayError, type Recording, type RunRow, type Store } from "@agent/contracts";
import { mapInSlices } from "../core/slices.ts";
import { blobHash } from "../features/artifacts/artifacts.ts";
import { type AttachmentBytes, attachmentBlobs, withReferences } from "../features/attachments/references.ts";
import { rootIdOf } from "../features/unknown-outcomes/state.ts";
import { encode } from "../journal/codec.ts";
import { type Change, changesRunRow, recordOf, runRowAfter } from "../journal/index-rows.ts";
import { manifestBlob, type StoredManifest } from "../journal/manifest.ts";
import { withOwnHashes } from "./export.ts";
import { changesIn } from "./recording.ts";

/**
 * Stores a recording as a read-only session: no process drives it, and nobody is asked its interrupts. Importing the
 * same recording again changes nothing.
 */
export async function importRecording(store: Store, given: Recording, now: number): Promise<void> {
  const recording = withOwnHashes(given);
  const { session, runId, manifests, artifacts } = recording;
  const events: string[] = [];
  const latest = new Map<string, Change>();
  const attachments: AttachmentBytes = new Map();
  const light = await mapInSlices(recording.events, (event) => withReferences(event, attachments));
  let scope: string | undefined;
  for await (const change of changesIn({ ...recording, events: light })) {
    ({ scope } = change.after);
    const root = rootIdOf(change.after, change.event.run);
    if (changesRunRow(change, root)) latest.set(root, change);
    events.push(encode(change.event));
  }
  events.push(encode({ type: "session.imported", run: "", at: now }));
  const blobs = [
    ...Object.values(manifests).map((manifest) => manifestBlob(manifest as StoredManifest)),
    ...Object.entries(artifacts).map(([id, text]) => ({ hash: blobHash(session, id), text: JSON.stringify(text) })),
    ...attachmentBlobs(scope, attachments),
  ];
  const runs = [...latest].map(([id, change]) => marked(runRowAfter(change, id)));
  if ((await store.append(session, { expectedSeq: 0, events, dueAt: null, blobs, runs })) === "stored") return;

  const row = await store.run(runId);
  if (row && row.json === runs.find(({ id }) => id === runId)?.json) return;
  const message = `This store already has session "${session}" or one of its runs. Import into another store, or delete that session first.`;
  throw new BelayError("conflict", message);
}

function marked(row: RunRow): RunRow {
  const record = recordOf(row);
  return { ...row, json: JSON.stringify({ ...record, info: { ...record.info, imported: true } }) };
}
