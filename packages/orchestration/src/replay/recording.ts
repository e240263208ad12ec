import {
  BelayError,
  isYieldDue,
  type Json,
  type ModelRequest,
  type Recording,
  type RunRow,
  type StateChange,
  type Store,
  yieldIfDue,
} from "@agent/contracts";
import type { Prompt } from "../core/agent-plan.ts";
import { lost } from "../core/errors.ts";
import { findRun, runOf } from "../core/lookups.ts";
import { emptySession } from "../core/state.ts";
import { iso } from "../core/time.ts";
import { artifactIdsIn, readArtifact } from "../features/artifacts/artifacts.ts";
import { seenBy } from "../features/children/child-conversation.ts";
import { withChange } from "../features/guards/guard-model.ts";
import { decode, familyFilter, tooNew } from "../journal/codec.ts";
import type { Change } from "../journal/index-rows.ts";
import { applyStored } from "../journal/journal.ts";
import { promptOf, readManifest, type StoredManifest } from "../journal/manifest.ts";
import { readEvents } from "../journal/pages.ts";
import { standardRequest } from "../kinds/agent/agent.ts";
import type { JournalEvent } from "../machine/features.ts";

/**
 * Reads a run as it is stored, with nothing redacted. The session's earlier runs are included, since the run's requests
 * hold their messages.
 */
export async function readRecording(store: Store, { id: runId, session }: RunRow): Promise<Recording> {
  const isOfFamily = familyFilter(runId);
  const events: Json[] = [];
  // The blobs that the events name, each with the seq of its first mention.
  const [manifestsUsed, artifactsUsed] = [new Map<string, number>(), new Map<string, number>()];
  let length = 0;
  await readEvents(store, session, {}, (text, seq) => {
    const event = decode(text, { session, seq });
    if (!event) throw tooNew({ session, seq });
    if ("terms" in event && !manifestsUsed.has(event.terms.manifest)) manifestsUsed.set(event.terms.manifest, seq);
    for (const id of artifactIdsIn(text)) if (!artifactsUsed.has(id)) artifactsUsed.set(id, seq);
    events.push(JSON.parse(text));
    if (isOfFamily(event)) length = seq;
  });
  if (length === 0) throw lost(`Run ${runId}`, session);
  events.length = length;

  const manifests: Recording["manifests"] = {};
  for (const [hash, seq] of manifestsUsed) {
    if (seq > length) break;
    manifests[hash] = ((await readManifest(store, hash)) ?? null) as Json;
    await yieldIfDue();
  }
  const artifacts: Recording["artifacts"] = {};
  for (const [id, seq] of artifactsUsed) {
    if (seq > length) break;
    const text = await readArtifact(store, session, id);
    if (text !== undefined) artifacts[id] = text;
    await yieldIfDue();
  }
  return { format: "belay-recording", version: 1, runId, session, redacted: "nothing", manifests, artifacts, events };
}

/**
 * Folds the recording, and yields each event with the state before and after it. `isOwn` marks the events of the
 * recording's run and its descendants.
 */
export async function* changesIn({ events, session, runId }: Recording): AsyncGenerator<Change & { isOwn: boolean }> {
  const isOfFamily = familyFilter(runId);
  let before = emptySession;
  for (const stored of events) {
    const { state: after, event } = applyStored(before, JSON.stringify(stored), session);
    yield { session, before, event, after, isOwn: isOfFamily(event) };
    before = after;
    if (isYieldDue()) await yieldIfDue();
  }
}

/** The recording's manifest with this hash. Throws `journal_damaged` if it has none. */
export function manifestIn({ manifests, runId }: Recording, hash: string | undefined): StoredManifest {
  const manifest = hash !== undefined && Object.hasOwn(manifests, hash) && manifests[hash];
  if (manifest) return manifest as StoredManifest;
  const message = `The instructions and tools of run ${runId} are missing or damaged. Restore the store from a backup. belay verify lists all that is damaged.`;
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
export async function requestAt(recording: Recording, address: StepAddress): Promise<ModelRequest> {
  const id = address.child ?? recording.runId;
  const sent = new SentRequests(recording);
  let found: (() => ModelRequest) | undefined;
  let last: number | undefined;
  for await (const change of changesIn(recording)) {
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
export async function stateChanges(recording: Recording): Promise<StateChange[]> {
  const changes: StateChange[] = [];
  for await (const { before, event, after, isOwn } of changesIn(recording)) {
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
