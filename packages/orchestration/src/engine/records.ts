import {
  BelayError,
  type Interrupt,
  type InterruptFilter,
  isBelayError,
  type Json,
  type Message,
  type Recording,
  type RowQuery,
  type RunCheck,
  type RunInfo,
  type RunRow,
  type SessionInfo,
  type Stats,
  type Store,
  type Verification,
  type VerifyOptions,
} from "@agent/contracts";
import { conversationOf } from "../core/conversation.ts";
import { interruptsOf } from "../core/lookups.ts";
import { hasEnded } from "../core/phases.ts";
import { mapInSlices } from "../core/slices.ts";
import { readArtifact } from "../features/artifacts/artifacts.ts";
import { mostBytesInAnswer, withBytes, withRedactedBytes } from "../features/attachments/load.ts";
import { referencesIn } from "../features/attachments/references.ts";
import { rewoundRunsIn } from "../features/rewind/rewind.ts";
import { isDamage } from "../journal/damage.ts";
import type { Draft } from "../journal/draft.ts";
import { interruptRecord, isWholeRun, runRow } from "../journal/index-rows.ts";
import { sessionRows } from "../journal/pages.ts";
import { readRecording } from "../replay/recording.ts";
import { type StatsQuery, statsOf } from "../views/stats/stats.ts";
import { checkRuns } from "./check-runs.ts";
import type { EngineContext } from "./context.ts";
import { type HistoryBounds, type HistoryPage, historyPage } from "./history.ts";
import { Lists, type RunQuery } from "./lists.ts";
import { isJob, isNote, noteLifeMs } from "./notes.ts";
import { firstRunsOwner } from "./owners.ts";
import { rewind } from "./rewind.ts";
import type { Sessions } from "./sessions.ts";
import { verify } from "./verification/verify.ts";

export type PruneOptions = { olderThanMs: number; scope?: string; dryRun?: boolean };

/** Reads what is stored, and clears, rewinds or deletes sessions. Nothing here starts a run. */
export class Records {
  readonly lists: Lists;
  readonly #context: EngineContext;
  readonly #sessions: Sessions;

  constructor(context: EngineContext, sessions: Sessions) {
    this.#context = context;
    this.#sessions = sessions;
    this.lists = new Lists(context, sessions);
  }

  /** The run as it is stored, with nothing redacted but, without `keepsBytes`, the bytes of its attachments. */
  async recording(id: string, keepsBytes = true): Promise<Recording> {
    const store = this.#store();
    const row = await runRow(store, id);
    const { events, ...recording } = await readRecording(store, row);
    return {
      ...recording,
      events: await (keepsBytes ? eachWithBytes(store, row, events) : mapInSlices(events, withRedactedBytes)),
    };
  }

  async runs(query: RunQuery): Promise<RunInfo[]> {
    return (await this.lists.runs(query)).items;
  }

  async interrupts(query: RowQuery & InterruptFilter): Promise<Interrupt[]> {
    return (await this.lists.interrupts(query)).items;
  }

  /** The interrupt, whether or not it is still open. */
  async interrupt(id: string): Promise<Interrupt> {
    const store = this.#store();
    const { interrupt } = await interruptRecord(store, id);
    if (referencesIn(interrupt).length === 0) return interrupt;
    return withBytes(store, await runRow(store, interrupt.rootRunId), interrupt);
  }

  /** How each unfinished run would fare under the current agents and tools. */
  async check(): Promise<RunCheck[]> {
    this.#context.assertOpen();
    return checkRuns(this.#context, this.#sessions, this.lists.onDamage);
  }

  sessions(query: Omit<RowQuery, "session">): Promise<SessionInfo[]> {
    return this.lists.sessions(query);
  }

  async stats(query: StatsQuery): Promise<Stats> {
    return statsOf(this.#store(), query, this.#context.clock.now(), this.lists.onDamage);
  }

  async verify(options: VerifyOptions): Promise<Verification> {
    return verify(this.#store(), options);
  }

  /**
   * Whether this exists, and is in `scope` if one is given. It is answered for a damaged one too, so that only its own
   * scope need learn of the damage.
   */
  async has(what: "run" | "interrupt" | "session", id: string, scope: string | undefined): Promise<boolean> {
    const store = this.#store();
    const row = what === "session" ? await sessionOwner(store, id) : await store[what](id);
    return row !== undefined && (scope === undefined || row.scope === scope);
  }

  /** The scope and the user of the session's first run. Undefined if there is no such session. */
  async owner(session: string): Promise<{ scope?: string; user?: string } | undefined> {
    const store = this.#store();
    return (await store.head(session)) && ((await firstRunsOwner(store, session)) ?? {});
  }

  /** The messages that the session's next run would start from. Unlike `history`, it lacks what has been compacted. */
  async conversation(session: string): Promise<readonly Message[]> {
    this.#context.assertOpen();
    return this.#sessions.use(session, async ({ state }) => conversationOf(state));
  }

  async history(session: string): Promise<Message[]> {
    return (await this.historyPage(session, {}, Infinity)).messages;
  }

  /** Only the newest attachments have their bytes: by default, as many as one answer of a server may hold. */
  async historyPage(session: string, bounds: HistoryBounds, mostBytes = mostBytesInAnswer): Promise<HistoryPage> {
    const store = this.#store();
    return this.#sessions.use(session, async ({ state }) => {
      const { messages, first } = await historyPage(store, session, state, bounds);
      return { messages: await withBytes(store, { session, scope: state.scope }, messages, mostBytes), first };
    });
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

  /** Takes back the run `before` and every later one. Gives their ids, which are none if it was rewound already. */
  async rewind(session: string, before: string): Promise<{ runs: string[] }> {
    this.#context.assertOpen();
    return { runs: await rewind(this.#context, this.#sessions, session, before) };
  }

  async rewoundRuns(session: string): Promise<readonly string[]> {
    this.#context.assertOpen();
    return this.#sessions.use(session, ({ state }) => rewoundRunsIn(state));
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
    const pruned: string[] = [];
    for await (const { session, seq, updatedAt } of sessionRows(store, { scope, updatedBefore: now - olderThanMs })) {
      if (isJob(session)) continue;
      const isIdle = isNote(session) ? updatedAt < now - noteLifeMs : await this.#waitsForNothing(session);
      // The store refuses the deletion if anything has been appended since the row was read.
      const isPruned = isIdle && (dryRun || (await store.deleteSession(session, seq)) === "deleted");
      if (isPruned && !isNote(session)) pruned.push(session);
    }
    return pruned;
  }

  /** A session whose journal is damaged can never go on, so it waits for nothing, whatever its rows say. */
  async #waitsForNothing(session: string): Promise<boolean> {
    if (await looksIdle(this.#store(), session)) return true;
    try {
      return await this.#sessions.use(
        session,
        ({ state }) =>
          state.origin === "imported" ||
          (state.runs.every(({ phase }) => hasEnded(phase)) && interruptsOf(state).length === 0),
      );
    } catch (error) {
      if (isBelayError(error) && error.code === "newer_format") return false;
      if (!isDamage(error)) throw error;
      return true;
    }
  }

  /** The store. Throws `closed` once the engine is closing, since the store may then be closed too. */
  #store(): Store {
    this.#context.assertOpen();
    return this.#context.store;
  }
}

/** The events with the bytes of their attachments. Few have any, and the search for those lets other work go on. */
async function eachWithBytes(store: Store, holder: RunRow, events: Json[]): Promise<Json[]> {
  const hasBytes = await mapInSlices(events, (event) => referencesIn(event).length > 0);
  const loaded = (
    await withBytes(
      store,
      holder,
      events.filter((_, at) => hasBytes[at]),
    )
  ).reverse();
  return events.map((event, at) => (hasBytes[at] ? (loaded.pop() as Json) : event));
}

/** Whose session it is, by a whole row of a run or else by its first run's event. Undefined if there is no such session. */
async function sessionOwner(store: Store, session: string): Promise<{ scope?: string } | undefined> {
  const [row] = await store.runs({ session, limit: 1 });
  if (row ? isWholeRun(row) : !(await store.head(session))) return row;
  return (await firstRunsOwner(store, session)) ?? row ?? {};
}

function sessionBusy(session: string, verb: string): BelayError {
  const message = `Session "${session}" has a run that has not ended. Cancel it or wait for it, then ${verb} again.`;
  return new BelayError("session_busy", message);
}

/** Whether no row says that the session has work, or waits for anything. It parses none, so they may be damaged. */
async function looksIdle(store: Store, session: string): Promise<boolean> {
  for (const status of ["queued", "running", "paused"])
    if ((await store.runs({ session, status, limit: 1 })).length > 0) return false;
  if ((await store.interrupts({ session, limit: 1 })).length > 0) return false;
  return typeof (await store.head(session))?.dueAt !== "number";
}
