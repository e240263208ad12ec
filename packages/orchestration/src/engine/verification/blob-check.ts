import { hash } from "node:crypto";
import { parseJson, type Store, yieldIfDue } from "@agent/contracts";
import { artifactIdsIn, blobHash } from "../../features/artifacts/artifacts.ts";
import { attachmentKey, type Reference, referencesIn } from "../../features/attachments/references.ts";
import type { Change } from "../../journal/index-rows.ts";
import { manifestHash } from "../../journal/manifest.ts";
import type { JournalEvent } from "../../machine/features.ts";

/** Checks each blob that a session's events refer to, once. */
export class BlobCheck {
  readonly problems: string[] = [];
  /** The manifests that are stored, but are not what their hashes name. */
  readonly damagedManifests: string[] = [];
  readonly #store: Store;
  readonly #attachments: Reference[] = [];
  readonly #seen = new Set<string>();

  constructor(store: Store) {
    this.#store = store;
  }

  async onChange({ session, event, after }: Change, text: string): Promise<void> {
    if ("terms" in event) {
      const { manifest } = event.terms;
      const fault = await this.#faultOf(manifest, (blob) => manifestHash(blob) === manifest);
      if (fault) this.problems.push(`The manifest of run "${event.run}" (its instructions and tools) is ${fault}.`);
      if (fault === "damaged") this.damagedManifests.push(manifest);
    }
    // A fork's first event can have attachments, whose keys depend on the scope that its second event gives.
    this.#attachments.push(...referencesIn(event));
    const attachments = event.type === "session.forked" ? [] : this.#attachments.splice(0);
    // With a `seq`, the bytes are in an event, and so have just been read.
    for (const { stored } of attachments.filter(({ stored }) => stored.seq === undefined)) {
      const fault = await this.#faultOf(
        attachmentKey(after.scope, stored.hash),
        (blob) => hash("sha256", blob, "base64url") === stored.hash,
      );
      if (fault) this.problems.push(`An attachment of run "${event.run}" is ${fault}.`);
    }
    for (const id of artifactIdsIn(text)) {
      const fault = await this.#faultOf(blobHash(session, id), (blob) => typeof parseJson(blob) === "string");
      if (fault === "damaged" || (fault && hasStored(event, id))) this.problems.push(`Artifact ${id} is ${fault}.`);
    }
  }

  async #faultOf(key: string, isWhole: (blob: string) => boolean): Promise<"missing" | "damaged" | undefined> {
    if (this.#seen.has(key)) return undefined;
    this.#seen.add(key);
    await yieldIfDue();
    const blob = await this.#store.blob(key);
    if (blob === undefined) return "missing";
    return isWhole(blob) ? undefined : "damaged";
  }
}

/** Whether the event was stored with this artifact. Anyone can write what looks like an artifact's id in a message. */
function hasStored(event: JournalEvent, id: string): boolean {
  if (event.type === "context.compacted")
    return event.shelved?.artifact === id || JSON.stringify(event.trimmed).includes(`with id \\"${id}\\"`);
  if (event.type === "tool.reconciled") return event.finding.happened === true && event.finding.result.artifact === id;
  return "result" in event && event.result?.artifact === id;
}
