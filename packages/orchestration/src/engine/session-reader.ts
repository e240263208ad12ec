import { noSuchPage, parseJson, type RunEvent, type RunInfo, type SessionEvent } from "@agent/contracts";
import { eventWithBytes, mostBytesInAnswer, needsBytes, sizeOf } from "../features/attachments/load.ts";
import { referencesIn } from "../features/attachments/references.ts";
import { decode } from "../journal/codec.ts";
import { orDamaged, unlessDamaged } from "../journal/damage.ts";
import { isWholeRun, type RunRecord, recordOf } from "../journal/index-rows.ts";
import { readEvents, readKnownEvents, runRows } from "../journal/pages.ts";
import { sessionEvents } from "../views/session-events.ts";
import type { EngineContext } from "./context.ts";
import { type Following, followJournal } from "./follow-journal.ts";
import { ReaderText } from "./reader-text.ts";

/** A top-level run that is a part of a session's conversation, as its row has it. */
export type TurnInfo = Pick<RunInfo, "runId" | "status"> & Partial<Pick<RunInfo, "usage">>;

/** Some of a session's turns, oldest first. */
export type TurnPage = {
  turns: TurnInfo[];
  hasEarlier: boolean;
  /** Gives `take` the stored events of these runs and their descendants, and every later event of the session itself. */
  read(take: (event: SessionEvent) => void): Promise<void>;
};

/** Reads the public events of all of a session's runs together. It never drives a run. */
export class SessionReader {
  readonly #context: EngineContext;

  constructor(context: EngineContext) {
    this.#context = context;
  }

  /** No event of the session has a higher id than this. It is 0 if there is no such session. */
  async lastId(session: string): Promise<number> {
    this.#context.assertOpen();
    return (await this.#context.store.head(session))?.seq ?? 0;
  }

  /** The title of the session's first run. Undefined if there is no such session, or its start is damaged. */
  async firstTitle(session: string): Promise<string | undefined> {
    this.#context.assertOpen();
    const { store } = this.#context;
    const read = async (): Promise<string | undefined> => {
      let runId: string | undefined;
      // A fork's first run is its second event.
      await readKnownEvents(store, session, { until: 2 }, (event) => {
        if (event.type === "run.queued") runId ??= event.run;
      });
      // The row has the input as the guards left it, which the event has not.
      const row = runId === undefined ? undefined : await store.run(runId);
      return row && recordOf(row).info.title;
    };
    return unlessDamaged(session, () => {}, read);
  }

  /**
   * The events after the id `after`, then new ones and live text, until the signal aborts or the session is deleted.
   * `onPast` is first given the earlier events of each run that may go on, without the bytes of their attachments.
   */
  async *follow(
    session: string,
    following: Following & { onPast?(event: SessionEvent): void },
  ): AsyncGenerator<SessionEvent> {
    const { after, onPast } = following;
    const project = sessionEvents();
    const liveText: RunEvent[] = [];
    const live = new ReaderText(this.#context.clock, (event) => liveText.push(event));
    const parents = new Map<string, string | undefined>();
    const from = await this.#beforeOpenRuns(session, after);
    for await (const item of followJournal(this.#context, session, { ...following, after: from })) {
      let event: SessionEvent | undefined;
      if (item.delta) live.onDelta(item.delta);
      else {
        const place = { session, seq: item.seq };
        const stored = decode(item.text, place);
        event = stored && orDamaged(place, () => project(stored, item.seq));
        if (event?.runId !== undefined) live.onEvent(event, item.seq <= after);
        if (event?.type === "model.started" && event.parentRunId) parents.set(event.runId, event.parentRunId);
        if (event && item.seq <= after) onPast?.(event);
        if (item.seq <= after) continue;
      }
      for (const text of liveText.splice(0))
        yield parents.has(text.runId) ? { ...text, parentRunId: parents.get(text.runId) } : text;
      if (event) yield await this.#withBytes(session, event);
    }
  }

  /** The session's newest turns, of all or of those before the run `before`. There are at most `limit`. */
  async turns(session: string, { before, limit }: { before?: string; limit: number }): Promise<TurnPage> {
    this.#context.assertOpen();
    const { store } = this.#context;
    if (before !== undefined && (await store.run(before))?.session !== session) throw noSuchPage("run", before);
    const records: RunRecord[] = [];
    for await (const row of runRows(store, { session, after: before, expected: limit + 1 })) {
      const record = recordOf(row);
      if (!record.consolidates && records.push(record) > limit) break;
    }
    const kept = (await this.#withinBytes(session, records.slice(0, limit))).reverse();
    const turns = kept.map(({ info: { runId, status, usage } }) => ({ runId, status, usage }));
    const after = Math.min(...kept.map(({ firstSeq }) => firstSeq - 1));
    const read: TurnPage["read"] = async (take) => {
      const project = sessionEvents();
      const family = new Set(turns.map(({ runId }) => runId));
      await readKnownEvents(store, session, { after }, (stored, seq) => {
        if (stored.type === "child.queued" && family.has(stored.parent)) family.add(stored.run);
        const event = stored.run === "" || family.has(stored.run) ? project(stored, seq) : undefined;
        if (event?.runId !== undefined && needsBytes(event)) return this.#withBytes(session, event).then(take);
        return event && take(event);
      });
    };
    return { turns, hasEarlier: kept.length < records.length, read };
  }

  /** The newest of these runs, and as many of the next as fit in one answer with their inputs' attachments. */
  async #withinBytes(session: string, newestFirst: RunRecord[]): Promise<RunRecord[]> {
    if (newestFirst.length < 2) return newestFirst;
    const sizes = new Map(newestFirst.map(({ firstSeq }) => [firstSeq, 0]));
    const span = { after: Math.min(...sizes.keys()) - 1, until: Math.max(...sizes.keys()) };
    await readEvents(this.#context.store, session, span, (text, seq) => {
      if (sizes.has(seq)) sizes.set(seq, sizeOf(referencesIn(parseJson(text))));
    });
    let total = 0;
    return newestFirst.filter(({ firstSeq }, at) => {
      total += sizes.get(firstSeq) ?? 0;
      return at === 0 || total <= mostBytesInAnswer;
    });
  }

  /**
   * Where to begin reading, for a reader who has the events up to `after`. A public event depends on the earlier ones
   * of its run, so that is before the first run that can have events after `after`.
   */
  async #beforeOpenRuns(session: string, after: number): Promise<number> {
    if (after === 0) return 0;
    let [from, isSuperseded] = [after, false];
    for await (const row of runRows(this.#context.store, { session })) {
      if (!isWholeRun(row)) return 0;
      const { info, firstSeq, seq, consolidates } = recordOf(row);
      const isOver =
        info.status === "done" || info.status === "cancelled" || (info.status === "failed" && isSuperseded);
      if (!isOver || seq > after) from = Math.min(from, firstSeq - 1);
      isSuperseded ||= info.status === "done" && !consolidates;
    }
    return from;
  }

  async #withBytes(session: string, event: SessionEvent): Promise<SessionEvent> {
    if (event.runId === undefined || !needsBytes(event)) return event;
    const { store } = this.#context;
    const [row] = await store.runs({ session, limit: 1 });
    return eventWithBytes(store, { session, scope: row?.scope }, event);
  }
}
