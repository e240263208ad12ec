import { hash } from "node:crypto";
import { type Erased, parseJson, type Store } from "@agent/contracts";
import { artifactIdsIn, blobHash } from "../../features/artifacts/artifacts.ts";
import { isReference, mapAttachments } from "../../features/attachments/references.ts";
import { readEvents } from "../../journal/pages.ts";

/** How many artifacts and attachments a session has. Its journal is not folded, so it may be damaged. */
export async function countBlobs(store: Store, session: string): Promise<Pick<Erased, "artifacts" | "attachments">> {
  const [mentioned, attachments] = [new Set<string>(), new Set<string>()];
  let artifacts = 0;
  await readEvents(store, session, {}, async (text) => {
    if (/"type":"(image|file)"/.test(text)) for (const key of attachmentsIn(text)) attachments.add(key);
    for (const id of artifactIdsIn(text)) {
      if (mentioned.has(id)) continue;
      mentioned.add(id);
      if ((await store.blob(blobHash(session, id))) !== undefined) artifacts++;
    }
  });
  return { artifacts, attachments: attachments.size };
}

/** A hash for each attachment in an event. A small one is in the event itself, and has no reference. */
function attachmentsIn(text: string): string[] {
  const hashes: string[] = [];
  mapAttachments(parseJson(text), (part) => {
    hashes.push(isReference(part) ? part.stored.hash : hash("sha256", JSON.stringify(part), "base64url"));
    return part;
  });
  return hashes;
}
