import {
  type Interrupt,
  type Message,
  noSuchPage,
  type Recording,
  type RowQuery,
  type RunCheck,
  type RunInfo,
  type SessionInfo,
  type Store,
} from "@agent/contracts";
import { readArtifact } from "../features/artifacts/artifacts.ts";
import { readRecording } from "../replay/recording.ts";
import { checkRuns } from "./check-runs.ts";
import type { EngineContext } from "./context.ts";
import { infoOf, interruptRecord, interruptRecordOf, runRow } from "./queries.ts";
import * as keeping from "./session-keeping.ts";
import type { Sessions } from "./sessions.ts";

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

  async check(): Promise<RunCheck[]> {
    this.#context.assertOpen();
    return checkRuns(this.#context, this.#sessions);
  }

  async sessions(query: Omit<RowQuery, "session">): Promise<SessionInfo[]> {
    return keeping.listSessions(this.#store(), query);
  }

  async history(session: string): Promise<Message[]> {
    const store = this.#store();
    const messages = await this.#sessions.use(session, ({ state }) => keeping.wholeConversation(store, session, state));
    return structuredClone(messages);
  }

  async artifact(session: string, id: string): Promise<string | undefined> {
    return readArtifact(this.#store(), session, id);
  }

  async clearSession(session: string): Promise<boolean> {
    this.#context.assertOpen();
    return this.#sessions.use(session, (journal) => journal.commit((draft) => keeping.clear(draft, session)));
  }

  async deleteSession(session: string): Promise<boolean> {
    const store = this.#store();
    await this.#sessions.settle(session);
    const result = this.#sessions.isAdvancing(session) ? "leased" : await store.deleteSession(session);
    if (result === "leased") throw keeping.sessionBusy(session, "delete");
    return result === "deleted";
  }

  async pruneSessions(options: keeping.PruneOptions): Promise<string[]> {
    const store = this.#store();
    await this.#sessions.settleAll();
    return keeping.prune(store, options, this.#context.clock.now());
  }

  /** Throws `closed` once the engine is closing, since the store may then be closed too. */
  #store(): Store {
    this.#context.assertOpen();
    return this.#context.store;
  }
}
