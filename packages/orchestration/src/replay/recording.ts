import {
  BelayError,
  type Json,
  type ModelRequest,
  type Recording,
  type RunRow,
  type StateChange,
  type Store,
} from "@agent/contracts";
import type { Prompt } from "../core/agent-plan.ts";
import { findRun, runOf } from "../core/lookups.ts";
import { emptySession } from "../core/state.ts";
import { iso } from "../core/time.ts";
import { readArtifact } from "../features/artifacts/artifacts.ts";
import { seenBy } from "../features/children/child-conversation.ts";
import { withChange } from "../features/guards/guard-model.ts";
import { decode, familyFilter, tooNew } from "../journal/codec.ts";
import type { Change } from "../journal/index-rows.ts";
import { applyStored } from "../journal/journal.ts";
import { promptOf, type StoredManifest } from "../journal/manifest.ts";
import { standardRequest } from "../kinds/agent/agent.ts";
import type { JournalEvent } from "../machine/features.ts";

/**
 * Reads a run as it is stored, with nothing redacted. The session's earlier runs are included, since the run's requests
 * hold their messages.
 */
export async function readRecording(store: Store, { id: runId, session }: RunRow): Promise<Recording> {
  const texts = await store.read(session, 0);
  const isOfFamily = familyFilter(runId);
  const used = new Map<string, number>();
  let length = 0;
  for (const [at, text] of texts.entries()) {
    const event = decode(text, { session, seq: at + 1 });
    if (!event) throw tooNew({ session, seq: at + 1 });
    if ("terms" in event && !used.has(event.terms.manifest)) used.set(event.terms.manifest, at);
    if (isOfFamily(event)) length = at + 1;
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

/**
 * Folds the recording, and yields each event with the state before and after it. `isOwn` marks the events of the
 * recording's run and its descendants.
 */
export function* changesIn({ events, session, runId }: Recording): Generator<Change & { isOwn: boolean }> {
  const isOfFamily = familyFilter(runId);
  let before = emptySession;
  for (const stored of events) {
    const { state: after, event } = applyStored(before, JSON.stringify(stored), session);
    yield { session, before, event, after, isOwn: isOfFamily(event) };
    before = after;
  }
}

/** The recording's manifest with this hash. Throws `journal_damaged` if it has none. */
export function manifestIn({ manifests, runId }: Recording, hash: string | undefined): StoredManifest {
  const manifest = hash !== undefined && Object.hasOwn(manifests, hash) && manifests[hash];
  if (manifest) return manifest as StoredManifest;
  const message = `The instructions and tools of run ${runId} are missing. Restore it from a backup.`;
  throw new BelayError("journal_damaged", message);
}

/** The error for a step that the run never came to. `last` is its last step, or undefined if there is no such child. */
export function noSuchStep({ runId }: Recording, { step, child }: StepAddress, last: number | undefined): BelayError {
  const reason =
    last === undefined
      ? `Run ${runId} has no child "${child}"`
      : `Run ${child ?? runId} has no step ${step}${last > 0 ? `: its last is ${last}` : ""}`;
  return new BelayError("unknown_step", `${reason}. belay show lists its steps and children.`);
}

/** A step of the run itself, or of one of its descendants. */
export type StepAddress = { step: number; child?: string };

/** Rebuilds what each run last sent to its model, from a recording's changes given in order. */
export class SentRequests {
  readonly #recording: Recording;
  readonly #prompts = new Map<string | undefined, Prompt>();
  readonly #latest = new Map<string, () => ModelRequest>();

  constructor(recording: Recording) {
    this.#recording = recording;
  }

  onEvent({ event, after }: Change): void {
    const earlier = this.#latest.get(event.run);
    if (event.type === "summary.started") this.#latest.delete(event.run);
    if (event.type === "request.changed" && earlier)
      this.#latest.set(event.run, () => withChange(earlier(), event.change));
    if (event.type !== "model.started") return;
    const run = runOf(after, event.run);
    const hash = run.config?.manifest;
    const prompt = this.#prompts.get(hash) ?? promptOf(manifestIn(this.#recording, hash));
    this.#prompts.set(hash, prompt);
    this.#latest.set(run.id, () => standardRequest(seenBy(after, run), run, prompt));
  }

  /**
   * The function that builds the run's latest request. It is built only on demand, since a request is as long as the
   * history.
   */
  of(run: string): (() => ModelRequest) | undefined {
    return this.#latest.get(run);
  }
}

/** The request that was sent in the last attempt at this step. Throws `unknown_step` if there was none. */
export function requestAt(recording: Recording, address: StepAddress): ModelRequest {
  const id = address.child ?? recording.runId;
  const sent = new SentRequests(recording);
  let found: (() => ModelRequest) | undefined;
  let last: number | undefined;
  for (const change of changesIn(recording)) {
    const { event, isOwn } = change;
    if (!isOwn || event.run !== id) continue;
    sent.onEvent(change);
    last = event.type === "model.started" ? event.step : (last ?? 0);
    if (last === address.step) found = sent.of(id) ?? found;
    if (event.type === "step.reached" && !found)
      throw new BelayError("unknown_step", `Run ${id} is a flow, which asks no model. Name one of its children.`);
  }
  if (!found) throw noSuchStep(recording, address, last);
  return found();
}

/**
 * Folds the recording, and lists what each of its run's events did. Throws at an event that cannot follow those before
 * it.
 */
export function stateChanges(recording: Recording): StateChange[] {
  const changes: StateChange[] = [];
  for (const { before, event, after, isOwn } of changesIn(recording)) {
    if (!isOwn) continue;
    const from = findRun(before, event.run)?.phase;
    // A late result can come after its run has left the state.
    const { agent = "", phase = "ended" } = findRun(after, event.run) ?? {};
    const moved = from !== undefined && from !== phase ? { from } : {};
    const place = { seq: after.seq, at: iso(event.at), runId: event.run, agent };
    changes.push({ ...place, event: event.type, detail: detailOf(event), ...moved, phase });
  }
  return changes;
}

function detailOf(event: JournalEvent): string | undefined {
  if ("tool" in event) return event.tool;
  if ("step" in event) return `step ${event.step}`;
  if ("error" in event) return event.error?.code;
  if ("ending" in event) return event.ending.status === "failed" ? event.ending.error.code : event.ending.status;
  if (event.type === "interrupt.opened") return event.interrupt.kind;
  return event.type === "interrupt.answered" ? event.answer.type : undefined;
}
