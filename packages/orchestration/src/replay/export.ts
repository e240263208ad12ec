import { hash, randomUUID } from "node:crypto";
import { isRecord, isSameJson, type Json, type Recording, type Redactor } from "@agent/contracts";
import { mapInSlices } from "../core/slices.ts";
import { manifestBlob, type StoredManifest } from "../journal/manifest.ts";
import { manifestIn } from "./recording.ts";

type Stored = Record<string, Json>;

/** The fields that are never redacted: the ids and names by which events refer to each other and to the config. */
const structure = new Set(["v", "at", "type", "run", "call", "parent", "agent", "traceId", "model", "fallback"]);

/** The prefix of a hash that redaction has replaced, so that it no longer matches its value. */
export const disguised = "hidden-";

/**
 * A copy of the recording that is safe to share: its texts are redacted, and hashes that could give them away are
 * replaced.
 */
export async function redacted(
  recording: Recording,
  redactor: Redactor,
  level: Recording["redacted"],
): Promise<Recording> {
  const { redact, hasMarks } = redactor;
  // A file that lacks a manifest could be neither imported nor replayed.
  for (const name of Object.keys(recording.manifests)) manifestIn(recording, name);
  // A fork of a flow recognises its steps by their fingerprints, so those of steps with nothing to redact are kept.
  // They give away nothing that the recording does not show.
  const harmless = await mapInSlices(recording.events as Stored[], ({ type, tool, prepared }) => {
    if (type !== "step.reached" || !isRecord(prepared)) return [];
    const step = [tool, prepared];
    return !hasMarks(step) && isSameJson(step, redact(step)) ? [prepared.fingerprint] : [];
  });
  const disguise = disguiser(new Set(harmless.flat()));
  const events = await mapInSlices(recording.events as Stored[], (event) => {
    const fields = Object.entries(event).map(([key, value]) => {
      const isKept = structure.has(key) || (key === "key" && String(event.type).startsWith("tool."));
      return [key, isKept ? value : redact(value)];
    });
    return disguise(Object.fromEntries(fields));
  });
  const each = async <Value>(values: Record<string, Value>): Promise<Record<string, Value>> =>
    Object.fromEntries(await mapInSlices(Object.entries(values), ([id, value]) => [id, redact(value)]));
  // Redaction may have mistaken a manifest's hash for a secret, so each is put back, to keep events linked to
  // manifests.
  for (const [at, { terms }] of (recording.events as Stored[]).entries())
    if (isRecord(terms)) Object.assign(events[at]?.terms ?? {}, { manifest: terms.manifest });
  const { manifests, artifacts } = recording;
  return withOwnHashes({
    ...recording,
    redacted: level,
    manifests: await each(manifests),
    artifacts: await each(artifacts),
    events,
  });
}

/**
 * Names each of the recording's manifests by the hash of what it now holds. All the sessions of a store share its
 * manifests, so one that has been redacted or edited must not pass for the original.
 */
export function withOwnHashes(recording: Recording): Recording {
  const names = new Map<Json | undefined, string>();
  const manifests: Recording["manifests"] = {};
  for (const [given, manifest] of Object.entries(recording.manifests)) {
    const own = manifestBlob(manifest as StoredManifest).hash;
    names.set(given, own);
    manifests[own] = manifest;
  }
  const events = (recording.events as Stored[]).map((event) => {
    const { terms } = event;
    return isRecord(terms) ? { ...event, terms: { ...terms, manifest: names.get(terms.manifest) ?? "" } } : event;
  });
  return { ...recording, manifests, events };
}

/**
 * Returns a function that replaces the hashes in an event, except the `harmless` ones, since a short value can be
 * guessed from its hash. Equal hashes get equal replacements.
 */
function disguiser(harmless: ReadonlySet<unknown>): (event: Stored) => Stored {
  const salt = randomUUID();
  const hide = (value: Json): Json =>
    Array.isArray(value) ? value.map(hide) : disguised + hash("sha256", salt + String(value), "hex").slice(0, 22);
  return (event) => {
    const { prepared, edited, held, fork, writes } = event;
    const steps = isRecord(fork) && Array.isArray(fork.settled) ? fork.settled : [];
    const rewound = Array.isArray(writes) ? writes : [];
    for (const holder of [event, prepared, edited, held, ...steps, ...rewound].filter(isRecord) as Stored[]) {
      for (const key of ["inputHash", "identity", "fingerprint", "digest"])
        if (holder[key] !== undefined && !harmless.has(holder[key])) holder[key] = hide(holder[key]);
    }
    return event;
  };
}
