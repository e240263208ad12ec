import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { type AppendResult, BelayError, type Store } from "@agent/contracts";
import { emptySession, type SessionState } from "../core/state.ts";
import { apply } from "../machine/apply.ts";
import type { JournalEvent } from "../machine/features.ts";
import { appendBatch } from "./append-batch.ts";
import { damaged, decode, tooNew } from "./codec.ts";
import { Draft, type DraftContext } from "./draft.ts";
import { readEvents } from "./pages.ts";
import { recentState, rememberState } from "./recent-states.ts";
import { needsSnapshot } from "./snapshot.ts";
import { isCommitUnknown, throwStoreFailure } from "./store-failure.ts";
import { loadSnapshot, saveSnapshot } from "./stored-snapshot.ts";

const largeBlob = 1_000_000;

export type Appended = Pick<Draft, "entries" | "changes">;

/**
 * The arguments of `Journal.commit`, for a caller who will try again if the store fails. `unanswered` is the try that
 * ended in `commit_unknown`, which the next one must settle before it plans anything new.
 */
export type Commit<T> = { plan(draft: Draft): T; epoch?: number; unanswered?: { draft: Draft; value: T } };

/**
 * One session's journal and its folded state. The driver and the commands of one process share it, and its reads and
 * appends run one at a time.
 */
export class Journal {
  readonly session: string;
  state: SessionState = emptySession;
  /**
   * Called whenever the state has changed, with what this process appended. That is empty if the events are another
   * process's.
   */
  onChange: (appended: Appended, byDriver: boolean) => void = () => {};
  readonly #store: Store;
  readonly #context: DraftContext;
  #snapshotSeq = 0;
  #hasAppended = false;
  #lastJob: Promise<unknown> = Promise.resolve();

  constructor(session: string, context: DraftContext & { store: Store }) {
    this.session = session;
    this.#store = context.store;
    this.#context = context;
  }

  /** Reads and applies what other processes have appended. Throws at an event that this version does not know. */
  refresh(): Promise<void> {
    return this.#serially(() => this.#readOn().catch(throwStoreFailure));
  }

  /**
   * Appends what `plan` adds to its draft, all or nothing. If the journal has moved, `plan` is called again on the
   * newer state, so it must do nothing that cannot be done twice. Throws `fenced` if `epoch` is no longer the lease's.
   * If it rejects, nothing was stored, unless the code is `commit_unknown`.
   */
  commit<T>(plan: (draft: Draft) => T, epoch?: number): Promise<T> {
    return this.attempt({ plan, epoch });
  }

  /** As `commit`. However often it is called with the same object before it succeeds, the events are stored once. */
  attempt<T>(commit: Commit<T>): Promise<T> {
    return this.#serially(async () => {
      for (;;) {
        const { epoch, unanswered } = commit;
        const draft = unanswered?.draft ?? new Draft(this.session, this.state, this.#context);
        const value = unanswered ? unanswered.value : commit.plan(draft);
        if (draft.entries.length === 0) return value;

        const batch = draft.toBatch(epoch);
        if (batch.runs?.length && this.#store.searchRuns) batch.texts = draft.runTexts();
        // Checking and hashing a photo takes a whole slice of the event loop, and so does writing it to SQLite.
        if (batch.blobs?.some(({ text }) => text.length > largeBlob)) await yieldToEventLoop();
        let result: AppendResult;
        try {
          result = await appendBatch(this.#store, this.session, batch, unanswered !== undefined);
        } catch (error) {
          if (isCommitUnknown(error)) commit.unanswered = { draft, value };
          throw error;
        }
        commit.unanswered = undefined;
        if (result === "stored") {
          // A refresh may have read an unanswered draft's events, and more.
          if (draft.state.seq > this.state.seq) this.state = draft.state;
          this.onChange(draft, epoch !== undefined);
          const isGoodTime = !this.#hasAppended || draft.entries.some(({ type }) => type === "context.compacted");
          if (needsSnapshot(this.state, this.#snapshotSeq, isGoodTime)) await this.#saveSnapshot();
          this.#hasAppended = true;
          const recent = { state: draft.state, lastEvent: batch.events.at(-1) ?? "", snapshotSeq: this.#snapshotSeq };
          rememberState(this.#store, this.session, recent);
          return value;
        }
        if (result !== "moved")
          throw new BelayError(result, `The store refused an append to "${this.session}": ${result}.`);
        await this.#readOn().catch(throwStoreFailure);
        if (this.state.seq === batch.expectedSeq) throw sessionDeleted(this.session);
      }
    });
  }

  #serially<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#lastJob.then(work);
    this.#lastJob = result.catch(() => {});
    return result;
  }

  async #readOn(): Promise<void> {
    let state = this.state;
    if (state.seq === 0) {
      const recent = await recentState(this.#store, this.session);
      state = recent?.state ?? (await loadSnapshot(this.#store, this.session)) ?? state;
      this.#snapshotSeq = recent?.snapshotSeq ?? state.seq;
      this.#hasAppended ||= recent !== undefined;
    }
    await readEvents(this.#store, this.session, { after: state.seq }, (text) => {
      state = applyStored(state, text, this.session).state;
    });
    if (state === this.state) return;
    this.state = state;
    this.onChange({ entries: [], changes: [] }, false);
  }

  async #saveSnapshot(): Promise<void> {
    this.#snapshotSeq = this.state.seq;
    // The events are already stored, and a snapshot is only a cache, so a failure to write it is ignored.
    await saveSnapshot(this.#store, this.session, this.state).catch(() => {});
  }
}

/**
 * Decodes a stored event and applies it. Throws `newer_format` if this version does not know it, and `journal_damaged`
 * if it cannot follow this state.
 */
export function applyStored(
  state: SessionState,
  text: string,
  session: string,
): { state: SessionState; event: JournalEvent } {
  const place = { session, seq: state.seq + 1 };
  const event = decode(text, place);
  if (!event) throw tooNew(place);
  try {
    return { state: apply(state, event), event };
  } catch (cause) {
    throw damaged(place, cause);
  }
}

export function sessionDeleted(session: string): BelayError {
  return new BelayError("unknown_session", `Session "${session}" has been deleted. Start a new run.`);
}
