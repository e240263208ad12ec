import { BelayError, isRecord, messageOf, parseJson, type Store } from "@agent/contracts";
import type { EngineContext } from "./context.ts";

// A note is a small JSON value under a key, which every process on the store shares. Each is kept as a session with no
// runs, whose last event is its value. So any `Store` can keep notes, and `expectedSeq` makes a change atomic.

/** A session's id may not hold a control character, so no caller can name a note as a session. */
const prefix = "note\t";

/** A note is kept for this long after its last change. It then falls due, and the sweep deletes it. */
export const noteLifeMs = 86_400_000;

export function isNote(session: string): boolean {
  return session.startsWith(prefix);
}

/** The start of the name of a note that stands for unfinished work. When it falls due, the sweep finishes that work. */
export const jobPrefix = `${prefix}job\t`;

export function isJob(session: string): boolean {
  return session.startsWith(jobPrefix);
}

/** The session in which the note with this key is kept. */
export function sessionOfNote(key: string): string {
  return prefix + key;
}

/** Deletes a note that has fallen due, unless it has changed since. It never throws. */
export async function deleteNote({ store, report }: EngineContext, session: string, seq: number): Promise<void> {
  try {
    await store.deleteSession(session, seq);
  } catch (error) {
    report("an old note could not be deleted", { error: messageOf(error) });
  }
}

export class Notes {
  readonly #context: EngineContext;
  /** The last change that this process has queued for each key. Changes take turns, so that few must be redone. */
  readonly #turns = new Map<string, Promise<unknown>>();

  constructor(context: EngineContext) {
    this.#context = context;
  }

  /**
   * Replaces a note with what `change` returns, unless that is the value that it was given. `change` is called again
   * if another process has changed the note meanwhile.
   */
  async update<T>(key: string, change: (value: T | undefined) => T | undefined): Promise<void> {
    const updated = (this.#turns.get(key) ?? Promise.resolve()).then(() => {
      this.#context.assertOpen();
      return update(this.#context, sessionOfNote(key), change);
    });
    const turn = updated.catch(() => {});
    this.#turns.set(key, turn);
    try {
      await updated;
    } finally {
      if (this.#turns.get(key) === turn) this.#turns.delete(key);
    }
  }

  async remove(key: string): Promise<void> {
    this.#context.assertOpen();
    await this.#context.store.deleteSession(prefix + key);
  }
}

async function update<T>(
  { store, clock }: EngineContext,
  session: string,
  change: (value: T | undefined) => T | undefined,
): Promise<void> {
  for (;;) {
    const { seq, value } = await readNote<T>(store, session);
    const note = change(value);
    if (note === value) return;
    const events = [JSON.stringify({ note })];
    if ((await store.append(session, { expectedSeq: seq, events, dueAt: clock.now() + noteLifeMs })) === "stored")
      return;
  }
}

/** The value of the note that is kept as this session, and how often it has been changed. */
export async function readNote<T>(store: Store, session: string): Promise<{ seq: number; value?: T }> {
  const seq = (await store.head(session))?.seq ?? 0;
  const [text] = seq === 0 ? [] : await store.read(session, seq - 1, 1);
  const stored = text === undefined ? {} : parseJson(text);
  if (isRecord(stored)) return { seq, value: stored.note as T | undefined };
  const message =
    "The note by which the server knows a retry of this request is damaged. Remove it with belay verify --repair.";
  throw new BelayError("row_damaged", message);
}
