import { type Erased, parseJson, type Store } from "@agent/contracts";
import { artifactIdsIn, blobHash } from "../../features/artifacts/artifacts.ts";
import { referencesIn } from "../../features/attachments/references.ts";
import { readEvents } from "../../journal/pages.ts";

/** How many artifacts and attachments a session has. Its journal is not folded, so it may be damaged. */
export async function countBlobs(store: Store, session: string): Promise<Pick<Erased, "artifacts" | "attachments">> {
  const [mentioned, attachments] = [new Set<string>(), new Set<string>()];
  let artifacts = 0;
  await readEvents(store, session, {}, async (text) => {
    if (text.includes('"stored":'))
      for (const { stored } of referencesIn(parseJson(text))) attachments.add(stored.hash);
    for (const id of artifactIdsIn(text)) {
      if (mentioned.has(id)) continue;
      mentioned.add(id);
      if ((await store.blob(blobHash(session, id))) !== undefined) artifacts++;
    }
  });
  return { artifacts, attachments: attachments.size };
}
