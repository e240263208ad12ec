import { BelayError, type Store } from "@agent/contracts";
import { emptySession, type SessionState } from "../core/state.ts";
import { apply } from "../machine/apply.ts";
import type { JournalEvent } from "../machine/features.ts";
import { damaged, decode, tooNew } from "./codec.ts";
import { Draft, type DraftContext } from "./draft.ts";
import { readEvents } from "./pages.ts";
import { needsSnapshot } from "./snapshot.ts";
import { loadSnapshot, saveSnapshot } from "./stored-snapshot.ts";

export type Appended = Pick<Draft, "entries" | "changes">;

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
    return this.#serially(() => this.#readOn());
  }

  /**
   * Appends what `plan` adds to its draft, all or nothing. If the journal has moved, `plan` is called again on the
   * newer state, so it must do nothing that cannot be done twice. Throws `fenced` if `epoch` is no longer the lease's.
   */
  commit<T>(plan: (draft: Draft) => T, epoch?: number): Promise<T> {
    return this.#serially(async () => {
      for (;;) {
        const draft = new Draft(this.session, this.state, this.#context);
        const value = plan(draft);
        if (draft.entries.length === 0) return value;

        const result = await this.#store.append(this.session, draft.toBatch(epoch));
        if (result === "stored") {
          this.state = draft.state;
          this.onChange(draft, epoch !== undefined);
          const isGoodTime = !this.#hasAppended || draft.entries.some(({ type }) => type === "context.compacted");
          if (needsSnapshot(this.state, this.#snapshotSeq, isGoodTime)) await this.#saveSnapshot();
          this.#hasAppended = true;
          return value;
        }
        if (result !== "moved")
          throw new BelayError(result, `The store refused an append to "${this.session}": ${result}.`);
        const seq = this.state.seq;
        await this.#readOn();
        if (this.state.seq === seq) throw sessionDeleted(this.session);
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
      state = (await loadSnapshot(this.#store, this.session)) ?? state;
      this.#snapshotSeq = state.seq;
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
