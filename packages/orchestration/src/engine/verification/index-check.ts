import { type Interrupt, type InterruptRow, type RunRow, type Store, yieldIfDue } from "@agent/contracts";
import { lost } from "../../core/errors.ts";
import { isReference, mapAttachments, withReferences } from "../../features/attachments/references.ts";
import { unlessDamaged } from "../../journal/damage.ts";
import { type InterruptRecord, interruptRecordOf, type RunRecord, recordOf } from "../../journal/index-rows.ts";
import { interruptRows, runRows } from "../../journal/pages.ts";
import { digestOf } from "./expected-rows.ts";

/** What a row should hold, and the event after which it was written. */
type Expected = { seq: number; digest: string };

/** The row may also be as it was `earlier`, if the release that stored it did not write it again. */
type ExpectedRun = Expected & RunDigests & { status: string; earlier?: ExpectedRun };
type RunDigests = { digest: string; actions?: string };

/** By id, the rows to write again, each as it was after the event of that seq. */
export type Rewrites = Map<string, number>;

/** What would put a session's index right. */
export type IndexRepair = {
  runs: Rewrites;
  interrupts: Rewrites;
  /** The runs that must be listed anew, because they follow one whose row is missing. */
  reordered: Set<string>;
  /** The rows that the journal does not account for. */
  strays: { runs: string[]; interrupts: string[] };
};

const mostListed = 64;

/** Compares a session's index rows with those that its journal leads to. Give it those first, then call `compare`. */
export class IndexCheck {
  readonly repair: IndexRepair = {
    runs: new Map(),
    interrupts: new Map(),
    reordered: new Set(),
    strays: { runs: [], interrupts: [] },
  };
  readonly problems: string[] = [];
  readonly #store: Store;
  readonly #session: string;
  /** How many events were folded. The journal may have grown since. */
  readonly #until: number;
  readonly #runs = new Map<string, ExpectedRun>();
  readonly #interrupts = new Map<string, Expected>();

  constructor(store: Store, session: string, until: number) {
    this.#store = store;
    this.#session = session;
    this.#until = until;
  }

  onRun(row: RunRow, seq: number, isOptional: boolean): void {
    const earlier = isOptional ? this.#runs.get(row.id) : undefined;
    const isRestated = earlier?.status === row.status;
    this.#runs.set(row.id, {
      seq,
      status: row.status,
      ...runDigests(row, JSON.parse(row.json)),
      ...(isRestated && { earlier }),
    });
  }

  onInterrupt(row: InterruptRow, seq: number): void {
    this.#interrupts.set(row.id, { seq, digest: interruptDigest(row, JSON.parse(row.json)) });
  }

  /** Throws `journal_damaged` if a row shows that the journal has lost its last events. */
  async compare(): Promise<void> {
    await this.#compareRuns();
    await this.#compareInterrupts();
  }

  async #compareRuns(): Promise<void> {
    const unseen = new Set(this.#runs.keys());
    for await (const row of runRows(this.#store, { session: this.#session })) {
      unseen.delete(row.id);
      await this.#compareRun(row);
    }
    let followsMissing = false;
    for (const [id, { seq }] of this.#runs) {
      if (unseen.has(id)) this.problems.push(`The index row of run "${id}" is missing.`);
      followsMissing ||= unseen.has(id);
      if (!followsMissing) continue;
      this.repair.runs.set(id, seq);
      this.repair.reordered.add(id);
    }
  }

  async #compareRun(row: RunRow): Promise<void> {
    const record = await this.#readable(() => recordOf(row));
    if (record && record.seq > this.#until) {
      const length = await this.#length();
      if (record.seq <= length) return;
      // Rebuilding the row would take its run back in time, and a write could then be made twice.
      throw lost(`Event ${length + 1}`, this.#session);
    }
    const expected = this.#runs.get(row.id);
    if (!expected) {
      this.problems.push(`The index has a run "${row.id}" that the journal has not.`);
      this.repair.strays.runs.push(row.id);
      return;
    }
    if (record && (isSetAside(record) || matches(runDigests(row, record), expected))) return;
    this.problems.push(`The index row of run "${row.id}" ${record ? "differs from the journal" : "is damaged"}.`);
    this.repair.runs.set(row.id, expected.seq);
  }

  async #compareInterrupts(): Promise<void> {
    for (const [id, { seq, digest }] of this.#interrupts) {
      await yieldIfDue();
      const row = await this.#store.interrupt(id);
      const record = row && (await this.#readable(() => interruptRecordOf(row)));
      // An interrupt's row does not say when it was written, so a later event may account for a difference.
      if (record && (interruptDigest(row, record) === digest || (await this.#length()) > this.#until)) continue;
      const fault = record ? "differs from the journal" : row ? "is damaged" : "is missing";
      this.problems.push(`The index row of interrupt "${id}" ${fault}.`);
      this.repair.interrupts.set(id, seq);
    }
    for await (const { id } of interruptRows(this.#store, { session: this.#session })) {
      if (this.#interrupts.has(id) || (await this.#length()) > this.#until) continue;
      this.problems.push(`The index has an interrupt "${id}" that the journal has not.`);
      this.repair.strays.interrupts.push(id);
    }
  }

  #readable<Record>(read: () => Record): Promise<Record | undefined> {
    return unlessDamaged(this.#session, () => {}, read);
  }

  async #length(): Promise<number> {
    return (await this.#store.head(this.#session))?.seq ?? 0;
  }
}

function matches(found: RunDigests, { digest, actions, earlier }: ExpectedRun): boolean {
  // A row need not list its run's actions, which are then read from the journal.
  if (found.digest === digest && (found.actions ?? actions) === actions) return true;
  return earlier !== undefined && matches(found, earlier);
}

/** A run that brings down each process that loads its journal is failed by its row alone. */
function isSetAside({ info }: RunRecord): boolean {
  return info.status === "failed" && info.error.code === "crash_loop";
}

function runDigests({ scope, user }: RunRow, record: RunRecord): RunDigests {
  const { info, inputHash, firstSeq, seq, consolidates, owner } = record;
  const { actions, interrupts, ...facts } = info;
  // A row may leave out a long list of interrupts, which have rows of their own.
  const listed = interrupts.length > mostListed ? [] : interrupts.map(withoutBytes);
  // A store need not keep a row's user.
  const digest = digestOf(scope, user ?? info.user, owner, facts, listed, inputHash, firstSeq, seq, consolidates);
  return { digest, actions: actions && digestOf(actions) };
}

function interruptDigest({ session, scope, open }: InterruptRow, { interrupt, ...ending }: InterruptRecord): string {
  return digestOf(session, scope, open, withoutBytes(interrupt), ending);
}

/** The interrupt with only a hash for each attachment, since earlier releases kept the bytes in the row. */
function withoutBytes(interrupt: Interrupt): Interrupt {
  return mapAttachments(withReferences(interrupt, new Map()), (part) =>
    isReference(part) ? { ...part, stored: part.stored.hash } : part,
  );
}
