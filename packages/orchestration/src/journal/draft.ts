import {
  type Batch,
  type Clock,
  type Ids,
  type InterruptRow,
  type RunText,
  type Secrets,
  secretsOf,
  textOf,
} from "@agent/contracts";
import { readOnly } from "../core/errors.ts";
import type { CallResult, RunEvents } from "../core/events.ts";
import type { Environment } from "../core/feature.ts";
import { findRun, isFlow, runOf } from "../core/lookups.ts";
import type { Run, SessionState } from "../core/state.ts";
import { artifactBlob, longestResult, preview, shownOfArtifact } from "../features/artifacts/artifacts.ts";
import {
  type AttachmentBytes,
  attachmentBlobs,
  mapAttachments,
  withReferences,
} from "../features/attachments/references.ts";
import { seenBy } from "../features/children/child-conversation.ts";
import { rootIdOf } from "../features/unknown-outcomes/state.ts";
import { apply } from "../machine/apply.ts";
import { consequenceOf } from "../machine/consequences.ts";
import { dueAt } from "../machine/decide.ts";
import { type AnyEvent, type JournalEvent, ruleFor } from "../machine/features.ts";
import { encode } from "./codec.ts";
import { type Change, changedInterruptRow, changesRunRow, runRowAfter } from "./index-rows.ts";
import { runTextAfter } from "./run-texts.ts";
import { secretInName, withoutSecrets } from "./without-secrets.ts";

/**
 * An event's stored text with the parsed event, so that listeners need not parse it. `event` is absent if this version
 * does not know its type.
 */
export type Entry = { seq: number; type: string; run: string; parent?: string; text: string; event?: JournalEvent };

/** `parent` is set on a child's first event. */
export function entryOf(event: JournalEvent, seq: number, text: string): Entry {
  const parent = event.type === "child.queued" ? event.parent : undefined;
  return { seq, type: event.type, run: event.run, parent, text, event };
}

/** `random` gives a number from 0 up to 1. */
export type DraftContext = { secrets: Secrets; clock: Clock; ids: Ids; random(): number };

/** Events on their way into a journal, and the state that they lead to. Dropping a draft leaves no trace. */
export class Draft implements Environment {
  state: SessionState;
  readonly now: number;
  readonly ids: Ids;
  readonly random: () => number;
  readonly entries: Entry[] = [];
  /** Each entry's event, with the state before and after it. */
  readonly changes: Change[] = [];
  readonly #session: string;
  readonly #allSecrets: Secrets;
  #secrets: Secrets;
  readonly #blobs: { hash: string; text: string }[] = [];
  /** The last change to each run's row. */
  readonly #runs = new Map<string, Change>();
  readonly #interrupts: InterruptRow[] = [];
  readonly #attachments: AttachmentBytes = new Map();
  #sync = false;

  constructor(session: string, state: SessionState, { secrets, clock, ids, random }: DraftContext) {
    this.now = clock.now();
    this.ids = ids;
    this.random = random;
    this.#session = session;
    this.state = state;
    this.#allSecrets = secrets;
    this.#secrets = secretsOf(secrets, state.scope);
  }

  /** Adds the event, and those that must be stored together with it. */
  add(event: AnyEvent): void {
    if (this.state.origin === "imported") throw readOnly(this.#session);
    if (event.type === "run.queued" && this.state.seq === 0) this.#secrets = secretsOf(this.#allSecrets, event.scope);
    if (event.type === "run.queued") this.#assertExact(event);
    this.#append(this.#withShortResult(event));
    for (let next = consequenceOf(this.state, event); next; next = consequenceOf(this.state, event)) this.add(next);
  }

  addAll(events: readonly AnyEvent[]): void {
    for (const event of events) this.add(event);
  }

  /** The state with the run's own conversation in it. */
  seenBy({ id }: Run): SessionState {
    return seenBy(this.state, runOf(this.state, id));
  }

  /**
   * Applies one event. Its attachments become references and its credentials are removed first, so that the state in
   * memory is the one that a reload gives.
   */
  #append(added: AnyEvent): void {
    const whole = mapAttachments({ at: this.now, ...added } as JournalEvent, (part) => this.#secrets.scrub(part));
    let event = withReferences(whole, this.#attachments);
    let text = encode(event);
    if (this.#secrets.foundIn(text)) {
      event = withoutSecrets(event, this.#secrets);
      text = encode(event);
    }
    const change = { session: this.#session, before: this.state, event, after: apply(this.state, event) };
    this.state = change.after;
    this.changes.push(change);
    this.entries.push(entryOf(event, this.state.seq, text));

    const root = rootIdOf(this.state, event.run);
    if (changesRunRow(change, root)) this.#runs.set(root, change);
    const interrupt = changedInterruptRow(change);
    if (interrupt) this.#interrupts.push(interrupt);
    this.#sync ||= ruleFor(event.type)?.mustSync?.(this.state, event) ?? false;
  }

  /** Throws if a name by which the run will be found holds a secret. A session that exists keeps its id and scope. */
  #assertExact({ run, agent, scope, user, tools }: RunEvents["run.queued"] & { run: string }): void {
    const ofNewSession = this.state.seq === 0 && { "session id": this.#session, scope };
    const fault = secretInName(this.#secrets, {
      ...ofNewSession,
      "run id": run,
      "agent name": agent,
      "user id": user?.id,
      role: user?.roles,
      "tool name": tools,
    });
    if (fault) throw fault;
  }

  /** Stores a blob together with the draft's events. */
  attach(blob: { hash: string; text: string }): void {
    this.#blobs.push(blob);
  }

  /** Stores the text with this draft, and returns its id. */
  artifact(text: string): string {
    const { id, ...blob } = artifactBlob(this.#session, this.#secrets.scrub(text));
    this.attach(blob);
    return id;
  }

  /** A tool's result that is too long for the model's view becomes an artifact. */
  #withShortResult(event: AnyEvent): AnyEvent {
    const shortened = (result: CallResult): CallResult => {
      // A step's result is never shortened, because the flow's code needs the whole value.
      if (textOf(result.content).length <= longestResult || isFlow(findRun(this.state, event.run))) return result;
      // Credentials are removed first, or the cut could leave half of one.
      const content = this.#secrets.scrub(result.content);
      const artifact = this.artifact(textOf(content));
      return { ...result, artifact, content: preview(content, artifact, shownOfArtifact) };
    };
    if (event.type === "tool.finished" || event.type === "tool.late" || event.type === "tool.held")
      return { ...event, result: shortened(event.result) };
    if (event.type !== "tool.reconciled" || !event.finding.happened) return event;
    return { ...event, finding: { happened: true, result: shortened(event.finding.result) } };
  }

  /** What the runs whose rows have changed are found by, for a store that searches. */
  runTexts(): RunText[] {
    return [...this.#runs].flatMap(([id, change]) => runTextAfter(change, id) ?? []);
  }

  /** All that the store must write in one transaction. `epoch` is the lease's, if a driver is appending. */
  toBatch(epoch: number | undefined): Batch {
    return {
      expectedSeq: this.state.seq - this.entries.length,
      epoch,
      events: this.entries.map((entry) => entry.text),
      dueAt: dueAt(this.state) ?? null,
      sync: this.#sync,
      blobs: this.#blobs.concat(attachmentBlobs(this.state.scope, this.#attachments)),
      runs: [...this.#runs].map(([id, change]) => runRowAfter(change, id)),
      interrupts: this.#interrupts,
    };
  }
}
