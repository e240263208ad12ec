import { hash } from "node:crypto";
import { canonicalJson, type InterruptRow, type RunRow, type Store } from "@agent/contracts";
import { lost } from "../../core/errors.ts";
import { emptySession, type SessionState } from "../../core/state.ts";
import { rootIdOf } from "../../features/unknown-outcomes/state.ts";
import { decode } from "../../journal/codec.ts";
import { orDamaged } from "../../journal/damage.ts";
import { asImported, type Change, changedInterruptRow, changesRunRow, runRowAfter } from "../../journal/index-rows.ts";
import { applyStored } from "../../journal/journal.ts";
import { readEvents } from "../../journal/pages.ts";

/** Each row comes with the seq of the event that led to it. A later row of the same id replaces an earlier one. */
type Visitor = {
  onChange?(change: Change, text: string): Promise<void>;
  /** `isOptional` marks a row that earlier releases did not write. */
  onRun(row: RunRow, seq: number, isOptional: boolean): Promise<void> | void;
  onInterrupt(row: InterruptRow, seq: number): Promise<void> | void;
};

/**
 * Folds a journal from its start up to the event `until`, and gives the visitor the index rows that its appends wrote.
 * Throws `journal_damaged` or `newer_format` at an event that cannot be folded.
 */
export async function foldRows(store: Store, session: string, until: number, visitor: Visitor): Promise<SessionState> {
  const [last = ""] = await store.read(session, Math.max(0, until - 1), 1);
  const isImported = decode(last, { session, seq: Math.max(1, until) })?.type === "session.imported";
  let state = emptySession;
  // A run's row is made only once another run's changes, since one that lists many interrupts is costly to make.
  let pending: { root: string; change: Change } | undefined;
  const giveRun = async (): Promise<void> => {
    if (!pending) return;
    const { root, change } = pending;
    const { seq } = change.after;
    const row = orDamaged({ session, seq }, () => runRowAfter(change, root));
    await visitor.onRun(isImported ? asImported(row) : row, seq, change.event.type === "run.resumed");
  };

  await readEvents(store, session, { until }, async (text, seq) => {
    const { state: after, event } = applyStored(state, text, session);
    const change = { session, before: state, event, after };
    state = after;
    await visitor.onChange?.(change, text);
    const root = rootIdOf(after, event.run);
    if (changesRunRow(change, root)) {
      if (pending?.root !== root || event.type === "run.resumed") await giveRun();
      pending = { root, change };
    }
    const interrupt = isImported ? undefined : changedInterruptRow(change);
    if (interrupt) await visitor.onInterrupt(interrupt, seq);
  });
  if (state.seq < until) throw lost(`Event ${state.seq + 1}`, session);
  await giveRun();
  return state;
}

/** A short text that is the same for equal values, so that rows can be compared without keeping them. */
export function digestOf(...values: unknown[]): string {
  return hash("sha1", canonicalJson(values), "base64url");
}
