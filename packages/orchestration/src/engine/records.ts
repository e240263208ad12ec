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
import type { DriverContext } from "../driver/context.ts";
import { readArtifact } from "../features/artifacts/artifacts.ts";
import { readRecording } from "../replay/recording.ts";
import { checkRuns } from "./check-runs.ts";
import { infoOf, interruptRecord, interruptRecordOf, runRow } from "./queries.ts";
import * as keeping from "./session-keeping.ts";
import type { Sessions } from "./sessions.ts";

/** Reads what is stored, and clears or deletes sessions. Nothing here sets a run going. */
export class Records {
  readonly #context: DriverContext;
  readonly #store: Store;
  readonly #sessions: Sessions;
  readonly #assertOpen: () => void;

  constructor(context: DriverContext, sessions: Sessions, assertOpen: () => void) {
    this.#context = context;
    this.#store = context.store;
    this.#sessions = sessions;
    this.#assertOpen = assertOpen;
  }

  /** With nothing taken out. */
  async recording(id: string): Promise<Recording> {
    this.#assertOpen();
    return readRecording(this.#store, await runRow(this.#store, id));
  }

  async runs(query: RowQuery & { status?: string }): Promise<RunInfo[]> {
    this.#assertOpen();
    if (query.after !== undefined && !(await this.#store.run(query.after))) throw noSuchPage("run", query.after);
    return Promise.all(
      (await this.#store.runs(query)).map((row) => infoOf(this.#store, row, this.#sessions.isSeenTo(row.session))),
    );
  }

  async interrupts(query: RowQuery): Promise<Interrupt[]> {
    this.#assertOpen();
    const { after } = query;
    if (after !== undefined && !(await this.#store.interrupt(after))) throw noSuchPage("interrupt", after);
    return (await this.#store.interrupts(query)).map((row) => interruptRecordOf(row).interrupt);
  }

  /** Open or not. */
  async interrupt(id: string): Promise<Interrupt> {
    this.#assertOpen();
    return (await interruptRecord(this.#store, id)).interrupt;
  }

  async check(): Promise<RunCheck[]> {
    this.#assertOpen();
    return checkRuns(this.#context, this.#sessions);
  }

  async sessions(query: Omit<RowQuery, "session">): Promise<SessionInfo[]> {
    this.#assertOpen();
    return keeping.listSessions(this.#store, query);
  }

  async history(session: string): Promise<Message[]> {
    this.#assertOpen();
    return structuredClone(
      await this.#sessions.use(session, ({ state }) => keeping.wholeConversation(this.#store, session, state)),
    );
  }

  async artifact(session: string, id: string): Promise<string | undefined> {
    this.#assertOpen();
    return readArtifact(this.#store, session, id);
  }

  async clearSession(session: string): Promise<boolean> {
    this.#assertOpen();
    return this.#sessions.use(session, (journal) => journal.commit((draft) => keeping.clear(draft, session)));
  }

  async deleteSession(session: string): Promise<boolean> {
    this.#assertOpen();
    await this.#sessions.settle(session);
    const result = this.#sessions.isAdvancing(session) ? "leased" : await this.#store.deleteSession(session);
    if (result === "leased") throw keeping.sessionBusy(session, "delete");
    return result === "deleted";
  }

  async pruneSessions(options: keeping.PruneOptions): Promise<string[]> {
    this.#assertOpen();
    await this.#sessions.settleAll();
    return keeping.prune(this.#store, options, this.#context.clock.now());
  }
}
