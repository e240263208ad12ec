import { messageOf, type RunRow, type RunText, type Store, searchable, searchTerms } from "@agent/contracts";
import { type OnDamage, unlessDamaged } from "../../journal/damage.ts";
import { type RunRecord, recordOf } from "../../journal/index-rows.ts";
import { type RowFilter, runRows } from "../../journal/pages.ts";
import { readRunText } from "../../journal/run-texts.ts";
import type { EngineContext } from "../context.ts";

/** Which runs to list. `since` and `until` are in Unix milliseconds, and `until` itself is too late. */
export type RunFilter = RowFilter & { status?: string; text?: string; since?: number; until?: number };

/** Rows, newest first. With `matches`, the store could not search, and only those that pass it are wanted. */
export type Listing = { rows: AsyncIterable<RunRow>; matches?(row: RunRow): Promise<boolean> };

type SearchingStore = Store & Required<Pick<Store, "searchRuns" | "runsWithoutText" | "saveTexts">>;

/** Each page of a search begins with some fixed work, so pages are larger than a plain list's. */
const pageSize = 128;

/** Texts are saved once there are this many, or this many characters of them and their rows. */
const [mostUnsaved, longestUnsaved] = [64, 1_000_000];

function canSearch(store: Store): store is SearchingStore {
  return Boolean(store.searchRuns && store.runsWithoutText && store.saveTexts);
}

/** Finds runs by their text and time. */
export class RunSearch {
  readonly #context: EngineContext;
  readonly #onDamage: OnDamage;
  #catchingUp: Promise<unknown> = Promise.resolve();
  #nextCatchUp: Promise<void> | undefined;

  constructor(context: EngineContext, onDamage: OnDamage) {
    this.#context = context;
    this.#onDamage = onDamage;
  }

  async list({ text = "", since, until, ...filter }: RunFilter): Promise<Listing> {
    const { store } = this.#context;
    const terms = searchTerms(text);
    // A query of only accents or invisible characters is in no text.
    if (terms.length === 0 && text.trim() !== "") return { rows: (async function* () {})() };
    if (terms.length === 0 && since === undefined && until === undefined) return { rows: runRows(store, filter) };
    if (canSearch(store)) {
      await this.#catchUp(store);
      const runs: Store["runs"] = (query) => store.searchRuns({ ...query, terms, since, until });
      return { rows: runRows({ run: (id) => store.run(id), runs }, { ...filter, pageSize }) };
    }
    const matches = async (row: RunRow): Promise<boolean> => {
      const record = recordOf(row);
      const createdAt = Date.parse(record.info.createdAt);
      if (createdAt < (since ?? -Infinity) || createdAt >= (until ?? Infinity)) return false;
      const whole = terms.length === 0 ? "" : await this.#textOf(record);
      return terms.every((term) => whole.includes(term));
    };
    return { rows: runRows(store, filter), matches };
  }

  /**
   * Catches up this often, so that a search seldom has to. Its timer never keeps the process alive. Returns the function
   * that stops it.
   */
  keepUp(everyMs: number): () => void {
    const { store, clock, report } = this.#context;
    if (!canSearch(store)) return () => {};
    let cancel: (() => void) | undefined;
    let isStopped = false;
    const onError = (error: unknown): void => {
      if (!isStopped) report("runs could not be made searchable", { error: messageOf(error) });
    };
    const schedule = (): void => {
      if (isStopped) return;
      cancel = clock.after(everyMs, () => void this.#catchUp(store).catch(onError).then(schedule), {
        keepsAlive: false,
      });
    };
    schedule();
    return () => {
      isStopped = true;
      cancel?.();
    };
  }

  /**
   * Gives a text to each run that has none now: one that an earlier release stored, one that was imported or repaired,
   * and one whose text is long. Callers who come during a pass share the next.
   */
  #catchUp(store: SearchingStore): Promise<void> {
    this.#nextCatchUp ??= this.#catchingUp.then(() => {
      const pass = this.#saveMissingTexts(store);
      [this.#catchingUp, this.#nextCatchUp] = [pass.catch(() => {}), undefined];
      return pass;
    });
    return this.#nextCatchUp;
  }

  async #saveMissingTexts(store: SearchingStore): Promise<void> {
    this.#context.assertOpen();
    const unsaved: (RunText & { json: string })[] = [];
    let length = 0;
    for await (const row of runRows(
      { run: (id) => store.run(id), runs: (query) => store.runsWithoutText(query) },
      {},
    )) {
      this.#context.assertOpen();
      const { id, session, json } = row;
      // A damaged row gets an empty text, so that it is not tried again. Repairing it takes that away.
      const record = await unlessDamaged(session, this.#onDamage, () => recordOf(row));
      const text = record ? await this.#textOf(record) : "";
      unsaved.push({ id, json, text, createdAt: Date.parse(record?.info.createdAt ?? "") || 0 });
      length += json.length + text.length;
      if (unsaved.length < mostUnsaved && length < longestUnsaved) continue;
      await store.saveTexts(unsaved.splice(0));
      length = 0;
    }
    if (unsaved.length > 0) await store.saveTexts(unsaved);
  }

  /** A run whose journal is damaged is still listed, and is found by its title. */
  async #textOf(record: RunRecord): Promise<string> {
    const { session, title } = record.info;
    const text = await unlessDamaged(session, this.#onDamage, () => readRunText(this.#context.store, record));
    return text ?? searchable(title);
  }
}
