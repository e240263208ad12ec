import {
  BelayError,
  type Interrupt,
  type Message,
  noSuchPage,
  type Recording,
  type RowQuery,
  type RunCheck,
  type RunInfo,
  type SessionInfo,
  type SessionRow,
  type Store,
} from "@agent/contracts";
import { conversationOf, readyToSend } from "../core/conversation.ts";
import { itemsOf } from "../core/history.ts";
import { findRun, runOf } from "../core/lookups.ts";
import { isCorrection } from "../core/model-calls.ts";
import { hasEnded } from "../core/phases.ts";
import { emptySession } from "../core/state.ts";
import { readArtifact } from "../features/artifacts/artifacts.ts";
import { compactedIn } from "../features/compaction/compaction.ts";
import type { GuardedState } from "../features/guards/guards.ts";
import type { OmissionState } from "../features/refusals/omit.ts";
import type { Draft } from "../journal/draft.ts";
import { interruptRecord, interruptRecordOf, recordOf, rowsPerPage, runRow } from "../journal/index-rows.ts";
import { applyStored } from "../journal/journal.ts";
import { readRecording } from "../replay/recording.ts";
import { checkRuns } from "./check-runs.ts";
import type { EngineContext } from "./context.ts";
import { isNote, noteLifeMs } from "./notes.ts";
import { infoOf } from "./run-handle.ts";
import type { Sessions } from "./sessions.ts";

export type PruneOptions = { olderThanMs: number; scope?: string; dryRun?: boolean };

/** Reads what is stored, and clears or deletes sessions. Nothing here sets a run going. */
export class Records {
  readonly #context: EngineContext;
  readonly #sessions: Sessions;

  constructor(context: EngineContext, sessions: Sessions) {
    this.#context = context;
    this.#sessions = sessions;
  }

  /** The run as it is stored, with nothing redacted. */
  async recording(id: string): Promise<Recording> {
    const store = this.#store();
    return readRecording(store, await runRow(store, id));
  }

  async runs(query: RowQuery & { status?: string }): Promise<RunInfo[]> {
    const store = this.#store();
    if (query.after !== undefined && !(await store.run(query.after))) throw noSuchPage("run", query.after);
    const rows = await store.runs(query);
    return Promise.all(rows.map((row) => infoOf(store, row, this.#sessions.willBeDriven(row.session))));
  }

  async interrupts(query: RowQuery): Promise<Interrupt[]> {
    const store = this.#store();
    if (query.after !== undefined && !(await store.interrupt(query.after))) throw noSuchPage("interrupt", query.after);
    return (await store.interrupts(query)).map((row) => interruptRecordOf(row).interrupt);
  }

  /** The interrupt, whether or not it is still open. */
  async interrupt(id: string): Promise<Interrupt> {
    return (await interruptRecord(this.#store(), id)).interrupt;
  }

  /** How each unfinished run would fare under the current agents and tools. */
  async check(): Promise<RunCheck[]> {
    this.#context.assertOpen();
    return checkRuns(this.#context, this.#sessions);
  }

  async sessions(query: Omit<RowQuery, "session">): Promise<SessionInfo[]> {
    const store = this.#store();
    if (query.after !== undefined && !(await store.head(query.after))) throw noSuchPage("session", query.after);
    const infos: SessionInfo[] = [];
    // Notes are stored as sessions and are left out, so a full page can take several reads.
    for (let { after } = query; ; ) {
      const rows = await store.sessions({ ...query, after });
      for (const { session, scope, updatedAt } of rows) {
        const latest = isNote(session) ? undefined : await latestTurn(store, session);
        if (!latest) continue;
        const { agent, title, status } = latest;
        infos.push({ session, scope, agent, title, status, updatedAt: new Date(updatedAt).toISOString() });
        if (infos.length === query.limit) return infos;
      }
      if (rows.length < query.limit) return infos;
      after = rows.at(-1)?.session;
    }
  }

  /** The messages that the session's next run would start from. Unlike `history`, it lacks what has been compacted. */
  async conversation(session: string): Promise<readonly Message[]> {
    this.#context.assertOpen();
    return this.#sessions.use(session, async ({ state }) => conversationOf(state));
  }

  async history(session: string): Promise<Message[]> {
    const store = this.#store();
    const messages = await this.#sessions.use(session, ({ state }) => wholeConversation(store, session, state));
    return structuredClone(messages);
  }

  async artifact(session: string, id: string): Promise<string | undefined> {
    return readArtifact(this.#store(), session, id);
  }

  /** Makes the conversation start afresh. Returns whether the session exists. */
  async clearSession(session: string): Promise<boolean> {
    this.#context.assertOpen();
    const clear = (draft: Draft): boolean => {
      const { seq, runs } = draft.state;
      if (runs.some(({ phase }) => !hasEnded(phase))) throw sessionBusy(session, "clear");
      if (seq > 0) draft.add({ type: "session.cleared", run: "" });
      return seq > 0;
    };
    return this.#sessions.use(session, (journal) => journal.commit(clear));
  }

  /** Returns whether there was such a session. Throws `session_busy` while any process is driving it. */
  async deleteSession(session: string): Promise<boolean> {
    const store = this.#store();
    await this.#sessions.settle(session);
    const result = this.#sessions.isAdvancing(session) ? "leased" : await store.deleteSession(session);
    if (result === "leased") throw sessionBusy(session, "delete");
    return result === "deleted";
  }

  /** Deletes the sessions that have not changed for that long and wait for nothing, and returns their ids. */
  async pruneSessions({ olderThanMs, scope, dryRun }: PruneOptions): Promise<string[]> {
    const store = this.#store();
    await this.#sessions.settleAll();
    const now = this.#context.clock.now();
    const updatedBefore = now - olderThanMs;
    const pruned: string[] = [];
    for (let after: string | undefined, isLast = false; !isLast; ) {
      const rows = await store.sessions({ scope, updatedBefore, after, limit: rowsPerPage });
      for (const row of rows) {
        const isIdle = isNote(row.session) ? row.updatedAt < now - noteLifeMs : await waitsForNothing(store, row);
        // The store refuses the deletion if anything has been appended since the row was read.
        const isGone = isIdle && !dryRun && (await store.deleteSession(row.session, row.seq)) === "deleted";
        if ((isGone || (isIdle && dryRun)) && !isNote(row.session)) pruned.push(row.session);
        // The next page can only be found by a session that still exists.
        if (!isGone) after = row.session;
      }
      isLast = rows.length < rowsPerPage;
    }
    return pruned;
  }

  /** The store. Throws `closed` once the engine is closing, since the store may then be closed too. */
  #store(): Store {
    this.#context.assertOpen();
    return this.#context.store;
  }
}

/** The session's latest run, leaving out consolidations, which are no part of the conversation. */
async function latestTurn(store: Store, session: string): Promise<RunInfo | undefined> {
  for (let after: string | undefined; ; ) {
    const [row] = await store.runs({ session, after, limit: 1 });
    const record = row && recordOf(row);
    if (!record?.consolidates) return record?.info;
    after = record.info.runId;
  }
}

/**
 * All the session's messages since it was last cleared. The state has them unless the history has been compacted, holds
 * a refused reply, or has notes in place of what a vendor refused. In those cases the whole journal is folded again.
 */
async function wholeConversation(
  store: Store,
  session: string,
  latest: GuardedState & OmissionState,
): Promise<Message[]> {
  const isWhole = compactedIn(latest.conversation).count === 0 && !latest.hasRefusedReply && !latest.hasOmissions;
  if (isWhole) return conversationOf(latest);
  let state = emptySession;
  let earlier: Message[][] = [];
  let taken = 0;
  /**
   * The positions of each reply that a guard refused, and of the correction that the model was sent. Readers see
   * neither.
   */
  const refused = new Set<number>();
  for (const text of await store.read(session, 0)) {
    const { state: next, event } = applyStored(state, text, session);
    if (event.type === "session.cleared") {
      [earlier, taken] = [[], 0];
      refused.clear();
    }
    if (event.type === "model.replied" && isCorrection(event.problem)) {
      const offset = earlier.reduce((sum, { length }) => sum + length, -taken);
      for (let at = state.conversation.history.length; at < next.conversation.history.length; at++)
        refused.add(offset + at);
    }
    if (event.type === "context.compacted" && !findRun(state, event.run)?.parent) {
      earlier.push(itemsOf(readyToSend(state, runOf(state, event.run)).conversation.history).slice(taken));
      taken = next.conversation.history.length;
    }
    if (event.type === "context.omitted") {
      earlier.push(itemsOf(state.conversation.history).slice(taken));
      taken = state.conversation.history.length;
    }
    state = next;
  }
  return [...earlier, conversationOf(state).slice(taken)].flat().filter((_, at) => !refused.has(at));
}

function sessionBusy(session: string, verb: string): BelayError {
  const message = `Session "${session}" has a run that has not ended. Cancel it or wait for it, then ${verb} again.`;
  return new BelayError("session_busy", message);
}

async function waitsForNothing(store: Store, { session }: SessionRow): Promise<boolean> {
  for (const status of ["queued", "running", "paused"]) {
    const [row] = await store.runs({ session, status, limit: 1 });
    if (row && !recordOf(row).info.imported) return false;
  }
  return (await store.interrupts({ session, limit: 1 })).length === 0;
}
